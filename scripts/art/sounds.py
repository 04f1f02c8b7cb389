"""Sound effects and a tune, from plain waves."""

import math
import struct
import subprocess
import tempfile
import wave

RATE = 22050


def sine(turns):
    return math.sin(math.tau * turns)


def triangle(turns):
    return 4 * abs(turns % 1 - 0.5) - 1


def hertz(note):
    """The pitch of a MIDI note."""
    return 440 * 2 ** ((note - 69) / 12)


def tone(shape, start, end, seconds, volume):
    """A note that glides from one pitch to another as it dies away."""
    count, turns, samples = int(seconds * RATE), 0, []
    for i in range(count):
        turns += start * (end / start) ** (i / count) / RATE
        samples.append(shape(turns) * volume * min(1, i / 60) * (1 - i / count) ** 2)
    return samples


def mix(seconds, notes):
    """Lays each (start, samples) in. What runs past the end comes in at the start, for a loop."""
    total = [0] * int(seconds * RATE)
    for start, samples in notes:
        for i, sample in enumerate(samples, int(start * RATE)):
            total[i % len(total)] += sample
    return total


def zap():
    return tone(triangle, 1100, 260, 0.12, 0.4)


def chime():
    return mix(0.4, [(0, tone(sine, 988, 988, 0.1, 0.4)), (0.07, tone(sine, 1319, 1319, 0.3, 0.4))])


def chirp():
    return mix(1.9, [(0.13 * i, tone(sine, 2600 + 150 * i, 3500, 0.08, 0.3)) for i in range(3)])


def theme():
    beat, roots = 0.3, [48, 45, 53, 55, 48, 52, 53, 55]
    bars = [
        [72, 0, 76, 79, 0, 76], [81, 0, 79, 76, 0, 72], [77, 0, 81, 84, 81, 77], [79, 0, 0, 74, 76, 77],
        [76, 0, 72, 67, 72, 76], [79, 0, 76, 71, 0, 76], [77, 76, 74, 81, 0, 77], [74, 0, 71, 67, 0, 0],
    ]
    notes = []
    for bar, (root, tune) in enumerate(zip(roots, bars)):
        for step, (above, note) in enumerate(zip([0, 7, 12, 7, 12, 7], tune)):
            start, low = (bar * 6 + step) * beat, hertz(root + above)
            notes.append((start, tone(triangle, low, low, beat * 1.5, 0.16)))
            if note:
                notes.append((start, tone(sine, hertz(note), hertz(note), beat * 3, 0.22)))
    return mix(len(bars) * 6 * beat, notes)


def save(samples, path):
    """Writes a WAV file, or through oggenc an Ogg one."""
    if path.suffix == ".ogg":
        with tempfile.TemporaryDirectory() as folder:
            plain = type(path)(folder) / "plain.wav"
            save(samples, plain)
            subprocess.run(["oggenc", "--quiet", "--quality=2", "--serial=1", "-o", path, plain], check=True)
        return
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample * 32767)) for sample in samples))
