//! The program's log: its format, its level, and a bound on how much clients can make it write.

use std::{
    collections::HashMap,
    env, fmt,
    io::{self, IsTerminal},
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tracing::{
    Event, Subscriber, callsite,
    field::{Field, Visit},
    level_filters::LevelFilter,
};
use tracing_subscriber::{EnvFilter, Layer, layer::Context, prelude::*};

use crate::LogFormat;

/// The most lines of one kind in a period: as many matches as start among 7,000 players.
const LINES_PER_PERIOD: u64 = 200;
const PERIOD: Duration = Duration::from_secs(10);
/// Past this many kinds, reasons no longer tell lines apart, so that free text cannot lift the bound.
const MAX_KINDS: usize = 128;

/// The process's log. Dropping it reports what it has left out since its last report.
pub struct Logs(Throttle);

impl Logs {
    /// Sends `tracing` events and panics to standard error. Needs a tokio runtime.
    ///
    /// Records of the `log` crate are left out on purpose: tungstenite's quote whole messages, and
    /// so seat tokens.
    pub fn start(format: LogFormat) -> anyhow::Result<Logs> {
        let levels = EnvFilter::builder()
            .with_default_directive(LevelFilter::INFO.into())
            .parse_lossy(env::var(EnvFilter::DEFAULT_ENV).unwrap_or_default().trim())
            // Whichever lines the host asked for, the report that some are missing is among them.
            .add_directive(concat!(module_path!(), "=warn").parse()?);
        let lines = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_ansi(io::stderr().is_terminal());
        let lines = match format {
            LogFormat::Text => lines.boxed(),
            LogFormat::Json => lines.json().flatten_event(true).boxed(),
        };
        let throttle = Throttle::default();
        let subscriber = tracing_subscriber::registry().with(lines).with(throttle.clone());
        tracing::subscriber::set_global_default(subscriber.with(levels))?;
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "panicked")));

        let logs = Logs(throttle.clone());
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(PERIOD).await;
                throttle.end_period();
            }
        });
        Ok(logs)
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        self.0.end_period();
    }
}

/// Lets the first lines of each kind through in a period, and counts the rest.
#[derive(Clone, Default)]
struct Throttle(Arc<Mutex<HashMap<Kind, Count>>>);

/// Lines are of one kind if they come from one place in the code and have the same `reason`.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    place: callsite::Identifier,
    reason: Option<String>,
}

struct Count {
    /// The first line's message.
    message: String,
    lines: u64,
}

/// The target of the throttle's own reports, of which there is at most one for each kind.
const REPORTS: &str = concat!(module_path!(), "::throttle");

impl Throttle {
    /// Reports the kinds that went over, and starts every count again.
    fn end_period(&self) {
        let counts = mem::take(&mut *self.counts());
        for (Kind { reason, .. }, Count { message, lines }) in counts {
            if lines > LINES_PER_PERIOD {
                let count = lines - LINES_PER_PERIOD;
                tracing::warn!(target: REPORTS, count, like = message, reason, "lines left out");
            }
        }
    }

    fn counts(&self) -> MutexGuard<'_, HashMap<Kind, Count>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Subscriber> Layer<S> for Throttle {
    fn event_enabled(&self, event: &Event, _: Context<S>) -> bool {
        if event.metadata().target() == REPORTS {
            return true;
        }
        let mut fields = Fields::default();
        event.record(&mut fields);
        let mut kind = Kind { place: event.metadata().callsite(), reason: fields.reason };
        let mut counts = self.counts();
        if counts.len() >= MAX_KINDS && !counts.contains_key(&kind) {
            kind.reason = None;
        }
        let count = counts.entry(kind).or_insert(Count { message: fields.message, lines: 0 });
        count.lines += 1;
        count.lines <= LINES_PER_PERIOD
    }
}

/// What the throttle needs to know of a line.
#[derive(Default)]
struct Fields {
    message: String,
    reason: Option<String>,
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => self.message = format!("{value:?}"),
            "reason" => self.reason = Some(format!("{value:?}")),
            _ => {}
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    /// The lines that `act` gets past a throttle.
    fn logged(act: impl FnOnce(&Throttle)) -> Vec<Value> {
        let (file, throttle) = (tempfile::NamedTempFile::new().unwrap(), Throttle::default());
        let lines = tracing_subscriber::fmt::layer().json().flatten_event(true);
        let subscriber = tracing_subscriber::registry()
            .with(lines.with_writer(file.reopen().unwrap()))
            .with(throttle.clone());
        tracing::subscriber::with_default(subscriber, || act(&throttle));
        let text = std::fs::read_to_string(file).unwrap();
        text.lines().map(|line| line.parse().unwrap()).collect()
    }

    #[test]
    fn a_flood_hides_no_other_kind_and_ends_with_its_period() {
        let refuse = |reason: &str| tracing::info!(reason, "refused");
        let lines = logged(|throttle| {
            (0..1000).for_each(|_| refuse("flood"));
            refuse("rare");
            tracing::info!("match starts");
            throttle.end_period();
            refuse("flood");
            throttle.end_period();
        });
        let [rare, start, report, again] = &lines[200..] else { panic!("{} lines", lines.len()) };
        assert_eq!((&rare["reason"], &start["message"]), (&"rare".into(), &"match starts".into()));
        assert_eq!((&report["like"], &report["reason"]), (&"refused".into(), &"flood".into()));
        assert_eq!(report["count"], 800);
        assert_eq!(again["message"], "refused");
    }

    #[test]
    fn ever_new_reasons_are_bounded_too() {
        let lines = logged(|_| (0..1000).for_each(|reason| tracing::info!(reason, "refused")));
        assert_eq!(lines.len(), MAX_KINDS + 200);
    }
}
