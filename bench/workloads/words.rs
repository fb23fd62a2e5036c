// Counts, sorts and compares words, and finds paths in a grid, with the collections of Rust's standard library.
use std::cmp::Reverse;
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::hash::BuildHasherDefault;

fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

fn cheapest_path(costs: &[Vec<u8>]) -> Option<u32> {
    let mut best = vec![vec![u32::MAX; costs[0].len()]; costs.len()];
    let mut queue = BinaryHeap::from([Reverse((0, 0usize, 0usize))]);
    while let Some(Reverse((cost, y, x))) = queue.pop() {
        if (y + 1, x + 1) == (costs.len(), costs[0].len()) {
            return Some(cost);
        }
        for (y, x) in [(y + 1, x), (y, x + 1), (y.wrapping_sub(1), x), (y, x.wrapping_sub(1))] {
            let Some(&step) = costs.get(y).and_then(|row| row.get(x)) else { continue };
            if cost + u32::from(step) < best[y][x] {
                best[y][x] = cost + u32::from(step);
                queue.push(Reverse((best[y][x], y, x)));
            }
        }
    }
    None
}

fn main() -> std::io::Result<()> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|w| !w.is_empty()).collect();
    let mut counts: HashMap<&str, usize, BuildHasherDefault<DefaultHasher>> = HashMap::default();
    let mut by_length: BTreeMap<(usize, String), usize> = BTreeMap::new();
    for word in &words {
        *counts.entry(word).or_default() += 1;
        *by_length.entry((word.len(), word.to_ascii_lowercase())).or_default() += 1;
    }
    let mut common: Vec<_> = counts.into_iter().collect();
    common.sort_by_key(|&(word, count)| (Reverse(count), word));
    words.sort_unstable();
    println!("{:?} {:?} {}", &common[..3], by_length.last_key_value(), words[words.len() / 2]);

    let some = &common[..700];
    let total: usize = some.iter().flat_map(|a| some.iter().map(|b| edit_distance(a.0.as_bytes(), b.0.as_bytes()))).sum();
    let grid: Vec<Vec<u8>> = text.as_bytes().chunks_exact(800).take(800).map(<[u8]>::to_vec).collect();
    println!("{total} {:?}", cheapest_path(&grid));
    Ok(())
}
