//! The real programs on lines that lose packets, go dead and change address. The cases run side by
//! side, each with its own server and homes. `CONTRIBUTING.md` has the commands.

mod addresses;
mod crashes;
mod duel;
mod lines;
mod outages;

use std::{env, process::ExitCode, sync::Arc};

use kickback_tests::lab::Lab;
use libtest_mimic::{Arguments, Trial};

const MODES: [&str; 2] = ["lockstep", "rollback"];
/// The cases mostly wait, so two cores have room for this many at once.
const SIDE_BY_SIDE: usize = 6;
/// The outages of the short set, in seconds: one that a connection survives, one that ends among
/// the attempts to make a new one, and one that nearly outlasts the kept seat.
const SHORT_SET_OUTAGES: [u64; 3] = [2, 13, 27];
/// The long set has every whole length up to this, in seconds. A seat is kept for 30.
const LONGEST_OUTAGE: u64 = 28;

fn main() -> ExitCode {
    let seed = env::var("LAB_SEED").map_or(1, |seed| seed.parse().expect("LAB_SEED is a number"));
    let lab = Arc::new(Lab::enter(seed));
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(SIDE_BY_SIDE);
    libtest_mimic::run(&arguments, cases(&lab)).exit_code()
}

/// The longest come first, so that the short ones fill the gaps. The long set's are "ignored".
fn cases(lab: &Arc<Lab>) -> Vec<Trial> {
    let mut cases = Vec::new();
    for seconds in (1..=LONGEST_OUTAGE).rev() {
        for mode in MODES {
            let name = format!("{mode}::plays_on_after_an_outage_of_{seconds:02}_s");
            let outage = case(lab, name, move |lab| outages::plays_on(lab, mode, seconds));
            cases.push(outage.with_ignored_flag(!SHORT_SET_OUTAGES.contains(&seconds)));
        }
    }
    for mode in MODES {
        let mut add = |name, run: fn(&Lab, &str)| {
            cases.push(case(lab, format!("{mode}::{name}"), move |lab| run(lab, mode)));
        };
        add("plays_on_from_a_new_address", addresses::in_a_match);
        add("all_agree_on_a_slow_lossy_line", lines::all_agree_on_a_bad_one);
        add("the_host_stays_host_at_a_new_address", addresses::in_the_lobby);
    }
    // In rollback each seat has another part in making the links.
    for (mode, seat) in [("lockstep", 0), ("rollback", 0), ("rollback", 1), ("rollback", 2)] {
        let name = format!("{mode}::seat_{seat}_is_killed_and_comes_back");
        cases.push(case(lab, name, move |lab| crashes::of_a_player(lab, mode, seat)));
    }
    cases.extend([
        case(lab, "rollback::a_linked_match_outlives_its_server", crashes::of_the_server),
        case(lab, "rollback::links_are_direct_after_the_relay_restarts", crashes::of_the_relay),
        case(lab, "a_line_delays_loses_and_counts", lines::do_what_they_are_told),
    ]);
    cases
}

fn case(lab: &Arc<Lab>, name: impl Into<String>, run: impl FnOnce(&Lab) + Send + 'static) -> Trial {
    let lab = lab.clone();
    Trial::test(name, move || {
        run(&lab);
        Ok(())
    })
}
