//! Chooses code lengths, breaking ties and shortening long codes as zlib does.

use super::LITERAL_CODES;

const NODES: usize = 2 * LITERAL_CODES + 1;

struct Heap {
    /// From index 1.
    nodes: [u16; LITERAL_CODES + 1],
    count: usize,
    /// A node's weight, then its depth in the low byte.
    ranks: [u32; NODES],
}

impl Heap {
    fn rank(&self, place: usize) -> u32 {
        self.ranks[usize::from(self.nodes[place])]
    }

    fn sift(&mut self, mut place: usize) {
        while place * 2 <= self.count {
            let left = place * 2;
            let child = left + usize::from(left < self.count && self.rank(left + 1) <= self.rank(left));
            if self.rank(place) <= self.rank(child) {
                break;
            }
            self.nodes.swap(place, child);
            place = child;
        }
    }

    fn push(&mut self, symbol: usize, weight: u16) {
        self.count += 1;
        self.nodes[self.count] = symbol as u16;
        self.ranks[symbol] = u32::from(weight) << 8;
    }
}

/// Fills the zeroed `lengths`, and gives the number of symbols up to the last that has a code.
pub fn choose_lengths(counts: &[u16], lengths: &mut [u8], limit: usize) -> usize {
    let mut heap = Heap { nodes: [0; _], count: 0, ranks: [0; _] };
    let mut used = 0;
    for (symbol, &count) in counts.iter().enumerate().filter(|&(_, &count)| count != 0) {
        heap.push(symbol, count);
        used = symbol + 1;
    }
    // Some decoders need at least two codes.
    while heap.count < 2 {
        heap.push(if used < 3 { used } else { 0 }, 1);
        used += usize::from(used < 3);
    }
    (1..=heap.count / 2).rev().for_each(|place| heap.sift(place));

    let mut parents = [0_u16; NODES];
    let mut lightest_first = [0_u16; NODES];
    let mut taken = 0;
    let mut next = counts.len();
    while heap.count > 1 {
        let first = heap.nodes[1];
        heap.nodes[1] = heap.nodes[heap.count];
        heap.count -= 1;
        heap.sift(1);
        let pair = [first, heap.nodes[1]];
        for node in pair {
            lightest_first[taken] = node;
            parents[usize::from(node)] = next as u16;
            taken += 1;
        }
        let [a, b] = pair.map(|node| heap.ranks[usize::from(node)]);
        heap.ranks[next] = (a & !255) + (b & !255) + (a & 255).max(b & 255) + 1;
        heap.nodes[1] = next as u16;
        heap.sift(1);
        next += 1;
    }

    let nodes = lightest_first[..taken].iter().map(|&node| usize::from(node));
    let mut depths = [0_u8; NODES];
    let mut of_length = [0_u16; 17];
    let mut too_deep = 0;
    for node in nodes.clone().rev() {
        let depth = usize::from(depths[usize::from(parents[node])]) + 1;
        too_deep += i32::from(depth > limit);
        depths[node] = depth.min(limit) as u8;
        if node < used {
            lengths[node] = depths[node];
            of_length[depth.min(limit)] += 1;
        }
    }
    if too_deep > 0 {
        while too_deep > 0 {
            let shorter = of_length[..limit].iter().rposition(|&count| count != 0).unwrap_or(0);
            of_length[shorter] -= 1;
            of_length[shorter + 1] += 2;
            of_length[limit] -= 1;
            too_deep -= 2;
        }
        let mut leaves = nodes.filter(|&node| node < used);
        for bits in (1..=limit).rev() {
            leaves.by_ref().take(of_length[bits].into()).for_each(|leaf| lengths[leaf] = bits as u8);
        }
    }
    used
}
