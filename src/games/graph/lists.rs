//! A list of numbers for each of many keys, such as the options of each position.

/// The lists lie end to end. Each ascends, without repeats.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Lists {
    starts: Vec<usize>,
    members: Vec<u32>,
}

impl Lists {
    /// For the keys below `keys`, from `pairs` of a key and a member, which are gone through twice.
    pub(super) fn new(keys: usize, pairs: impl Iterator<Item = (usize, u32)> + Clone) -> Self {
        let mut starts = vec![0; keys + 1];
        pairs.clone().for_each(|(key, _)| starts[key] += 1);
        (1..=keys).for_each(|key| starts[key] += starts[key - 1]);
        let mut members = vec![0; starts[keys]];
        pairs.for_each(|(key, member)| {
            starts[key] -= 1;
            members[starts[key]] = member;
        });
        let mut kept = 0;
        for key in 0..keys {
            let list = std::mem::replace(&mut starts[key], kept)..starts[key + 1];
            members[list.clone()].sort_unstable();
            for index in list {
                if kept == starts[key] || members[kept - 1] != members[index] {
                    members[kept] = members[index];
                    kept += 1;
                }
            }
        }
        starts[keys] = kept;
        members.truncate(kept);
        Self { starts, members }
    }

    #[inline]
    pub(super) fn of(&self, key: usize) -> &[u32] {
        &self.members[self.starts[key]..self.starts[key + 1]]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }
}
