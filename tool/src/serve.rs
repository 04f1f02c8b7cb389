//! Serving a web build to this machine alone.

use std::net::Ipv4Addr;

use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, Server};

use crate::error::{Error, Result};
use crate::release::Release;

/// It answers from the release, and never from the disk.
pub(crate) fn serve(site: &Release, port: u16) -> Result {
    let server =
        Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| Error::Serve(port, cause))?;
    eprintln!("Play it at http://{}/ until Ctrl+C.", server.server_addr());
    for request in server.incoming_requests() {
        let response = match find(site, request.url()) {
            Some((bytes, kind)) => {
                let mut response = Response::from_data(bytes);
                Header::from_bytes("Content-Type", kind)
                    .into_iter()
                    .for_each(|own| response.add_header(own));
                response
            }
            None => Response::from_string("There is no such file.").with_status_code(404),
        };
        // The browser may have gone.
        _ = request.respond(response);
    }
    Ok(())
}

/// A file and its media type.
fn find<'a>(site: &'a Release, url: &str) -> Option<(&'a [u8], &'static str)> {
    let path = percent_decode_str(url.split('?').next()?.strip_prefix('/')?).decode_utf8_lossy();
    let path = if path.is_empty() { "index.html" } else { &path };
    let kind = match path.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    Some((site.files.get(path)?, kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_leads_only_to_the_release() {
        let mut site = Release::default();
        site.add("index.html", "page");
        site.add("assets/é #1.png", "art");
        let bytes = |url| find(&site, url).map(|(bytes, _)| bytes);
        assert_eq!(bytes("/?args=a/b"), Some(&b"page"[..]));
        assert_eq!(bytes("/assets/%C3%A9%20%231.png"), Some(&b"art"[..]));
        assert_eq!(bytes("/../Cargo.toml"), None);
    }
}
