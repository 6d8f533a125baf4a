//! Names the first field in which two states differ. It reads them as CBOR, which keeps the names of
//! fields and takes any key and any float.

use ciborium::Value;
use serde::Serialize;

/// A longer value is cut off.
const MAX_VALUE_CHARS: usize = 120;

/// A state, stored cheaply in case it has to be compared.
pub(super) struct StoredFields(Vec<u8>);

impl StoredFields {
    pub fn of(state: &impl Serialize) -> StoredFields {
        let mut bytes = Vec::new();
        ciborium::into_writer(state, &mut bytes).expect("a state is plain data");
        StoredFields(bytes)
    }

    /// Such as `ships[2].speed: 3 against 4`.
    pub fn difference(&self, other: &StoredFields) -> Option<String> {
        let [ours, theirs] = [self, other].map(|fields| ciborium::from_reader(&fields.0[..]).ok());
        let found = first_difference(&ours?, &theirs?)?;
        Some(found.trim_start_matches(['.', ':', ' ']).to_owned())
    }
}

/// The path from these two values down to a difference, and what each has there.
fn first_difference(ours: &Value, theirs: &Value) -> Option<String> {
    let lengths = |a: usize, b: usize| (a != b).then(|| format!(": {a} entries against {b}"));
    match (ours, theirs) {
        (Value::Array(ours), Value::Array(theirs)) => {
            let mut pairs = ours.iter().zip(theirs).enumerate();
            let inner = |(index, (a, b))| Some(format!("[{index}]{}", first_difference(a, b)?));
            lengths(ours.len(), theirs.len()).or_else(|| pairs.find_map(inner))
        }
        (Value::Map(ours), Value::Map(theirs)) => {
            let inner = ours.iter().zip(theirs).find_map(|((key, a), (other_key, b))| {
                let [key, other_key] = [key, other_key].map(show);
                match key == other_key {
                    true => Some(format!(".{key}{}", first_difference(a, b)?)),
                    false => Some(format!(": the key {key} against {other_key}")),
                }
            });
            inner.or_else(|| lengths(ours.len(), theirs.len()))
        }
        (Value::Float(a), Value::Float(b)) if a.to_bits() == b.to_bits() => None,
        (Value::Float(_), _) => Some(format!(": {} against {}", show(ours), show(theirs))),
        _ => (ours != theirs).then(|| format!(": {} against {}", show(ours), show(theirs))),
    }
}

fn show(value: &Value) -> String {
    let text = match value {
        Value::Text(text) => text.clone(),
        Value::Float(number) if f64::from(*number as f32) == *number => {
            format!("{:?}", *number as f32)
        }
        Value::Float(number) => format!("{number:?}"),
        other => serde_json::to_string(other).unwrap_or_else(|_| format!("{other:?}")),
    };
    text.chars().take(MAX_VALUE_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Clone, Default, Serialize)]
    struct Fleet {
        ships: Vec<Ship>,
        mines: BTreeMap<(i8, i8), u8>,
    }

    #[derive(Clone, Default, Serialize)]
    struct Ship {
        speed: f32,
        target: Option<u8>,
    }

    #[test]
    fn a_difference_has_its_path_and_both_values() {
        let ships = vec![Ship { speed: f32::NAN, target: None }, Ship::default()];
        let fleet = Fleet { ships, mines: [((1, -2), 5)].into() };
        let after = |change: fn(&mut Fleet)| {
            let mut changed = fleet.clone();
            change(&mut changed);
            StoredFields::of(&fleet).difference(&StoredFields::of(&changed)).unwrap_or_default()
        };
        assert_eq!(after(|_| {}), "");
        assert_eq!(after(|fleet| fleet.ships[1].speed = 0.1), "ships[1].speed: 0.0 against 0.1");
        assert_eq!(after(|fleet| fleet.ships[1].speed = -0.0), "ships[1].speed: 0.0 against -0.0");
        assert_eq!(
            after(|fleet| fleet.ships[0].target = Some(3)),
            "ships[0].target: null against 3"
        );
        assert_eq!(after(|fleet| fleet.ships.clear()), "ships: 2 entries against 0");
        assert_eq!(after(|fleet| fleet.mines = [((1, -2), 6)].into()), "mines.[1,-2]: 5 against 6");
        assert_eq!(
            after(|fleet| fleet.mines = [((0, 0), 5)].into()),
            "mines: the key [1,-2] against [0,0]"
        );
    }
}
