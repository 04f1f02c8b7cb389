//! What agents cost.

/// The work that the scene's agents did in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AiStats {
    /// How often a tree was evaluated.
    pub evaluations: u32,
    /// How many objects looked.
    pub looks: u32,
    /// The rays that those cast.
    pub rays: u32,
    /// What searches spent of their budget.
    pub search_work: u64,
    /// The searches that are yet to be answered.
    pub searches_waiting: usize,
    /// What paths spent of theirs.
    pub path_work: u64,
    /// The paths that are yet to be answered.
    pub paths_waiting: usize,
}
