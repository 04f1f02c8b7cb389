//! Behaviour trees.

use quadrille::prelude::*;
use quadrille::{Board, Ticket};

use crate::support::warnings;

#[derive(Clone, PartialEq)]
struct Fear(u8);

#[derive(Clone, PartialEq)]
struct Hunger(u8);

fn afraid(board: &Board<'_>) -> bool {
    board.get().is_some_and(|fear: &Fear| fear.0 > 5)
}

fn write(game: &mut GameManager, letter: char) {
    let log = game.remove_state::<String>().unwrap_or_default();
    game.set_state(format!("{log}{letter}"));
}

fn say(letter: char) -> Tree {
    Tree::act(move |_, game| write(game, letter))
}

/// Writes its letter in each of so many steps, and `!` if it is cancelled.
#[derive(Clone)]
struct Chant(char, u32, Status);

impl Task for Chant {
    fn update(&mut self, _: ObjectId, game: &mut GameManager) -> Status {
        write(game, self.0);
        self.1 -= 1;
        if self.1 == 0 { self.2 } else { Status::Running }
    }

    fn cancel(&mut self, _: ObjectId, game: &mut GameManager) {
        write(game, '!');
    }
}

fn chant(letter: char, steps: u32) -> Tree {
    Tree::task(Chant(letter, steps, Status::Success))
}

fn flop(letter: char, steps: u32) -> Tree {
    Tree::task(Chant(letter, steps, Status::Failure))
}

fn steps(count: u8) -> f32 {
    f32::from(count) / 60.0
}

struct Agent(GameManager, ObjectId);

impl Agent {
    fn new(tree: Tree) -> Self {
        let mut game = GameManager::new();
        let id = game.spawn(Object::new().tree(tree));
        Self(game, id)
    }

    /// What it writes, with a dot after each step; and how often it was evaluated.
    fn run(&mut self, count: u32) -> (String, u32) {
        let step = |_| {
            self.0.step();
            write(&mut self.0, '.');
            self.0.ai_stats().evaluations
        };
        let evaluations = (0..count).map(step).sum();
        (self.0.remove_state().unwrap(), evaluations)
    }

    fn tell(&mut self, fact: impl quadrille::Fact, count: u32) -> (String, u32) {
        self.0.set_fact(self.1, fact);
        self.run(count)
    }
}

#[test]
fn each_kind_of_node_does_what_it_says() {
    let outcome = |tree| Tree::select([Tree::sequence([tree, say('+')]), say('-')]);
    for (tree, expected) in [
        (Tree::sequence([say('a'), chant('b', 2), say('c')]), "ab.bc+...."),
        (Tree::sequence([flop('a', 2), say('b')]), "a.a-...."),
        (Tree::select([flop('a', 1), chant('b', 2), say('c')]), "a.b.b+..."),
        (Tree::parallel([chant('a', 1), chant('b', 3)]), "ab.b.b+..."),
        (Tree::parallel([flop('a', 2), chant('b', 9)]), "ab.ab!-...."),
        (Tree::race([chant('a', 9), Tree::wait(steps(2))]), "a.a.!+..."),
        (chant('a', 1).invert(), "a-....."),
        (flop('a', 1).optional(), "a+....."),
        (chant('a', 9).timeout(steps(3)), "a.a.a.!-.."),
        (Tree::sequence([say('a'), Tree::wait(steps(2))]).repeat(), "a..a..a."),
        (say('a').repeat(), "a.a.a.a.a."),
        (say('a').cooldown(steps(3)).repeat(), "a...a.."),
        (Tree::check(afraid), "-....."),
        (Tree::until(afraid), "....."),
    ] {
        assert_eq!(Agent::new(outcome(tree)).run(5).0, expected);
    }
}

#[test]
fn a_task_that_is_cut_short_and_started_again_runs_once_in_a_step() {
    let tree = Tree::parallel([chant('a', 9), flop('b', 2)]).repeat();
    assert_eq!(Agent::new(tree).run(4).0, "ab.ab!.ab.ab!.");
}

#[test]
fn a_tree_wakes_only_for_a_change_to_what_it_read() {
    let eat = chant('e', 99).when(|board| board.is(Hunger(9)));
    let mut agent = Agent::new(Tree::select([chant('f', 99).when(afraid), eat, Tree::idle()]));
    assert_eq!(agent.run(2), ("..".into(), 1));
    assert_eq!(agent.tell(Fear(1), 2), ("..".into(), 1));
    assert_eq!(agent.tell(Fear(1), 2), ("..".into(), 0));
    assert_eq!(agent.tell(7_u8, 2), ("..".into(), 0));
    assert_eq!(agent.tell(Hunger(9), 3), ("e.e.e.".into(), 1));
    assert_eq!(agent.tell(Fear(9), 2), ("!f.f.".into(), 1));
    assert_eq!(agent.tell(Hunger(0), 2), ("f.f.".into(), 0));
    agent.0.remove_fact::<Fear>(agent.1);
    assert_eq!(agent.run(2), ("!..".into(), 1));
}

#[test]
fn a_branch_that_failed_is_tried_again_only_when_it_opens_again() {
    let first = Tree::sequence([Tree::check(afraid), flop('f', 1)]);
    let mut agent =
        Agent::new(Tree::select([first, say('c').cooldown(steps(9)).invert(), chant('w', 99)]));
    assert_eq!(agent.tell(Fear(6), 2).0, "fc.w.");
    assert_eq!(agent.tell(Fear(7), 1).0, "w.");
    assert_eq!(agent.tell(Fear(0), 1).0, "w.");
    assert_eq!(agent.tell(Fear(8), 1).0, "!f.");

    let mut agent =
        Agent::new(Tree::select([say('a').cooldown(steps(3)), chant('w', 99)]).repeat());
    assert_eq!(agent.run(5).0, "a.w.w.!aw.w.");
}

#[test]
fn a_polled_condition_is_asked_in_every_step_and_a_wait_costs_nothing() {
    let ahead = chant('a', 99).when_polled(|me, game| game.position(me).unwrap().x > 0.0);
    let mut agent = Agent::new(Tree::select([ahead, Tree::sequence([Tree::wait(1.0), say('w')])]));
    assert_eq!(agent.run(30).1, 1);
    agent.0.translate(agent.1, Vec2::X);
    assert_eq!(agent.run(2), ("a.a.".into(), 1));
    agent.0.translate(agent.1, -Vec2::X);
    assert_eq!(agent.run(62), (format!("!{}w..", ".".repeat(60)), 2));
}

#[test]
fn a_job_sleeps_until_its_own_ticket_comes_back() {
    let job = Tree::job(|_, game, ticket| game.set_state(ticket));
    let mut agent =
        Agent::new(Tree::select([Tree::idle().when(afraid), Tree::sequence([job, say('d')])]));
    assert_eq!(agent.run(3), ("...".into(), 1));
    let old: Ticket = *agent.0.state().unwrap();
    agent.tell(Fear(9), 1);
    agent.tell(Fear(0), 1);
    let new: Ticket = *agent.0.state().unwrap();
    assert_eq!([old, new].map(|ticket| agent.0.is_awaited(ticket)), [false, true]);
    agent.0.finish_job(old, true);
    assert_eq!(agent.run(1), (".".into(), 0));
    agent.0.finish_job(new, true);
    assert_eq!(agent.run(1), ("d.".into(), 1));
}

#[test]
fn a_tree_can_replace_itself_or_destroy_its_agent() {
    let swap = Tree::act(|me, game| game.set_tree(me, chant('n', 2)));
    let first = Tree::parallel([chant('o', 9), Tree::sequence([Tree::wait(steps(1)), swap])]);
    assert_eq!(Agent::new(first).run(4).0, "o.!.n.n.");
    let last = Tree::parallel([Tree::act(|me, game| game.destroy(me)), chant('o', 9)]);
    assert_eq!(Agent::new(last).run(2).0, "..");
    let deep = (0..64).fold(Tree::idle(), |tree, _| tree.invert());
    assert!(warnings(|| _ = Agent::new(deep))[0].contains("the limit"));
}

#[test]
fn a_dormant_agent_hears_of_a_change_when_it_wakes_and_a_snapshot_holds_it_all() {
    let mut agent = Agent::new(Tree::sequence([
        Tree::until(afraid),
        chant('a', 2),
        Tree::wait(steps(2)),
        say('b'),
    ]));
    agent.run(1);
    agent.0.set_sleepy(agent.1, true);
    assert_eq!(agent.tell(Fear(9), 9).1, 0);
    agent.0.spawn(Object::new().activator(Activator::new(9.0, 9.0)));
    assert_eq!(agent.run(1).0, "a.");
    let snapshot = agent.0.snapshot().unwrap();
    for _ in 0..2 {
        agent.0.restore(&snapshot).unwrap();
        assert_eq!(agent.run(4).0, "a..b..");
    }
}

#[test]
fn a_trace_tells_what_each_node_last_did() {
    let mut agent = Agent::new(Tree::select([
        chant('f', 9).named("flee").when(afraid),
        Tree::sequence([say('a'), Tree::idle()]),
    ]));
    let look = |Agent(game, id): &Agent| {
        let nodes = game.tree_nodes(*id).into_iter();
        nodes
            .map(|node| {
                (
                    node.name.to_string(),
                    node.depth,
                    node.running,
                    node.changed.map(|step| (step, node.status)),
                )
            })
            .collect::<Vec<_>>()
    };
    agent.run(2);
    assert!(look(&agent).iter().all(|node| node.3.is_none()));
    agent.0.set_traced(agent.1, true);
    agent.tell(Fear(9), 2);
    let began = Some((3, Some(Status::Running)));
    let expected = [
        ("select", 0, true, None),
        ("when", 1, true, began),
        ("flee", 2, true, began),
        ("sequence", 1, false, Some((3, None))),
        ("act", 2, false, None),
        ("idle", 2, false, Some((3, None))),
    ];
    assert_eq!(
        look(&agent),
        expected.map(|(name, depth, running, last)| (name.to_owned(), depth, running, last))
    );
}
