//! A list of numbers for each of many keys, such as the options of each position.

/// The lists lie end to end, and have fewer than 2^32 members in all.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Adjacency {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Adjacency {
    /// For the keys below `keys`, from `pairs` of a key and a member, which are gone through twice.
    /// Each list ascends, without repeats.
    pub(crate) fn new(keys: usize, pairs: impl Iterator<Item = (usize, u32)> + Clone) -> Self {
        let Self { mut starts, mut members } = Self::unsorted(keys, pairs);
        let mut kept = 0;
        for key in 0..keys {
            let list =
                std::mem::replace(&mut starts[key], kept as u32) as usize..starts[key + 1] as usize;
            members[list.clone()].sort_unstable();
            for index in list {
                if kept == starts[key] as usize || members[kept - 1] != members[index] {
                    members[kept] = members[index];
                    kept += 1;
                }
            }
        }
        starts[keys] = kept as u32;
        members.truncate(kept);
        Self { starts, members }
    }

    fn unsorted(keys: usize, pairs: impl Iterator<Item = (usize, u32)> + Clone) -> Self {
        let mut starts = vec![0u32; keys + 1];
        pairs.clone().for_each(|(key, _)| starts[key] += 1);
        (1..=keys).for_each(|key| starts[key] += starts[key - 1]);
        let mut members = vec![0; starts[keys] as usize];
        pairs.for_each(|(key, member)| {
            starts[key] -= 1;
            members[starts[key] as usize] = member;
        });
        Self { starts, members }
    }

    /// For each number, the keys whose lists have it.
    pub(super) fn reversed(&self) -> Self {
        let pairs =
            |key: usize| self.of(key).iter().map(move |&member| (member as usize, key as u32));
        Self::unsorted(self.keys(), (0..self.keys()).flat_map(pairs))
    }

    /// Adds further keys, whose lists have so many of the `members` each.
    pub(super) fn extend(&mut self, counts: &[u32], members: &[u32]) {
        let mut end = self.members.len() as u32;
        self.starts.extend(counts.iter().map(|&count| {
            end += count;
            end
        }));
        self.members.extend_from_slice(members);
    }

    pub(crate) fn keys(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn of(&self, key: usize) -> &[u32] {
        &self.members[self.starts[key] as usize..self.starts[key + 1] as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }
}

impl Default for Adjacency {
    fn default() -> Self {
        Self { starts: vec![0], members: Vec::new() }
    }
}
