// Uses much of std, and unwinds through its own frames and std's.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::panic;
use std::sync::{mpsc, Arc, Mutex};
use std::thread;

thread_local!(static DROPPED: Cell<u32> = Cell::new(0));

struct Counted(u32);

impl Drop for Counted {
    fn drop(&mut self) {
        DROPPED.set(DROPPED.get() + self.0);
    }
}

fn descend(depth: u32, table: &[u64]) -> u64 {
    let _held = Counted(depth);
    let large = black_box([depth as u8; 10_000]);
    if depth == 0 {
        table[black_box(table.len())]
    } else {
        descend(depth - 1, table) + large[99] as u64
    }
}

fn main() {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for n in 0..5000u64 {
        *counts.entry(format!("{:x}", n * n % 13)).or_default() += 1;
    }
    println!("{:?}", counts.iter().collect::<BTreeMap<_, _>>());

    let mut roots: Vec<f64> = (1..200).map(|n| f64::from(n * 37 % 101).sqrt()).collect();
    roots.sort_by(f64::total_cmp);
    println!("{:.5} {}", roots[77], black_box(u128::MAX) / black_box(1_000_000_007));

    panic::set_hook(Box::new(|_| {}));
    let caught = panic::catch_unwind(|| descend(10, &[1, 2, 3])).unwrap_err();
    println!("caught: {}", caught.downcast_ref::<String>().unwrap());
    println!("dropped: {}", DROPPED.get());

    let shared = Arc::new(Mutex::new(0));
    let (sender, receiver) = mpsc::channel();
    let workers: Vec<_> = (1..=4)
        .map(|id| {
            let (shared, sender) = (Arc::clone(&shared), sender.clone());
            thread::spawn(move || {
                *shared.lock().unwrap() += id;
                sender.send(id * id).unwrap();
                assert_ne!(id, 3);
            })
        })
        .collect();
    drop(sender);
    let failed = workers.into_iter().filter_map(|worker| worker.join().err()).count();
    println!("{} {} {}", shared.lock().unwrap(), receiver.iter().sum::<i32>(), failed);
}
