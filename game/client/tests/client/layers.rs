//! The modules stay in layers: only `lib.rs` imports `screens`, and no top-level modules import each
//! other in a circle. This reads the sources, so it covers the browser's code on any target.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Stands for the items of `lib.rs`, which count as a module.
const ROOT: &str = "lib.rs";

/// For each top-level module, the others that it imports.
type Imports = BTreeMap<String, BTreeSet<String>>;

/// The words and signs of Rust source, less its comments, strings and characters.
fn tokens(mut source: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let after = |text: &str, from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let raw = source.strip_prefix('r').or(source.strip_prefix("br"));
        let raw = raw.and_then(|rest| rest.split_once('"'));
        let hashes = raw.map(|raw| raw.0).filter(|hashes| hashes.chars().all(|sign| sign == '#'));
        let (length, is_token) = match (first, hashes) {
            (_, Some(hashes)) => {
                (after(source, after(source, 0, "\""), &format!("\"{hashes}")), false)
            }
            ('"', _) => (quoted_length(source), false),
            // Any other apostrophe begins a lifetime.
            ('\'', _) if source.starts_with("'\\") || source.chars().nth(2) == Some('\'') => {
                (quoted_length(source), false)
            }
            _ if source.starts_with("//") => (after(source, 2, "\n"), false),
            _ if source.starts_with("/*") => (after(source, 2, "*/"), false),
            _ if source.starts_with("::") => (2, true),
            _ if is_word(first) => {
                (source.find(|letter| !is_word(letter)).unwrap_or(source.len()), true)
            }
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if is_token {
            tokens.push(&source[..length]);
        }
        source = &source[length..];
    }
    tokens
}

/// The length in bytes of the string or character that `source` starts with, quotes included.
fn quoted_length(source: &str) -> usize {
    let bytes = source.as_bytes();
    let mut at = 1;
    while bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// The names that `source` takes from the crate's root, if its module lies `depth` below that.
fn names_from_root(source: &str, depth: usize) -> BTreeSet<&str> {
    let tokens = tokens(source);
    let mut names = BTreeSet::new();
    // For each open brace, whether it is an inline module's, whose `super` is one step deeper.
    let mut braces = Vec::new();
    for at in 0..tokens.len() {
        let (before, rest) = tokens.split_at(at);
        match rest {
            ["{", ..] => braces.push(matches!(before, [.., "mod", _])),
            ["}", ..] => drop(braces.pop()),
            ["crate", "::", path @ ..] => names.extend(first_names(path)),
            ["super", "::", ..] => {
                let steps = rest.chunks(2).take_while(|step| *step == ["super", "::"]).count();
                if steps == depth + braces.iter().filter(|&&is_module| is_module).count() {
                    names.extend(first_names(&rest[2 * steps..]));
                }
            }
            _ => {}
        }
    }
    names
}

/// The first name of `path`, or that of each path in a `{group}`.
fn first_names<'a>(path: &[&'a str]) -> Vec<&'a str> {
    if path[0] != "{" {
        return vec![path[0]];
    }
    let mut names = Vec::new();
    let mut open = 0;
    for &[token, next] in path.array_windows() {
        match token {
            "{" => open += 1,
            "}" if open == 1 => break,
            "}" => open -= 1,
            _ => {}
        }
        if open == 1 && matches!(token, "{" | ",") && next != "}" {
            names.push(next);
        }
    }
    names
}

/// The names that the file or folder at `path` takes from the crate's root.
fn read_names(path: &Path, depth: usize) -> BTreeSet<String> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        let read =
            |entry: &Path| read_names(entry, depth + usize::from(!entry.ends_with("mod.rs")));
        return entries.flat_map(|entry| read(&entry)).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return BTreeSet::new();
    }
    let source = fs::read_to_string(path).unwrap();
    names_from_root(&source, depth).into_iter().map(String::from).collect()
}

fn read_imports() -> Imports {
    let mut names = Imports::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !matches!(module, "lib" | "main") {
            names.entry(module.into()).or_default().extend(read_names(&path, 1));
        }
    }
    let mut imports = Imports::from([(ROOT.into(), names.keys().cloned().collect())]);
    for (module, taken) in &names {
        let owners = taken.iter().map(|name| if names.contains_key(name) { name } else { ROOT });
        let others = owners.filter(|owner| owner != module).map(String::from);
        imports.insert(module.clone(), others.collect());
    }
    imports
}

/// A circle of imports, from a module back to itself, if there is one.
fn find_cycle(imports: &Imports) -> Option<Vec<&str>> {
    // Peel off the modules that import none of those left. Each that remains imports another one.
    let mut left: BTreeSet<&str> = imports.keys().map(String::as_str).collect();
    let next = |module: &str, left: &BTreeSet<&str>| {
        imports[module].iter().map(String::as_str).find(|other| left.contains(other))
    };
    while let Some(&lowest) = left.iter().find(|module| next(module, &left).is_none()) {
        left.remove(lowest);
    }
    let mut trail = vec![*left.first()?];
    loop {
        let module = next(trail.last()?, &left)?;
        let seen = trail.iter().position(|&earlier| earlier == module);
        trail.push(module);
        if let Some(start) = seen {
            return Some(trail.split_off(start));
        }
    }
}

#[test]
fn only_the_root_imports_screens() {
    let imports = read_imports();
    let readers = imports.keys().filter(|&module| imports[module].contains("screens"));
    assert_eq!(readers.collect::<Vec<_>>(), [ROOT], "move what they need out of `screens`");
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let imports = read_imports();
    assert!(imports["screens"].contains("session"), "the sources were not read: {imports:?}");
    if let Some(cycle) = find_cycle(&imports) {
        panic!("move what these share into a module below them: {}", cycle.join(" -> "));
    }
}

#[test]
fn imports_are_found_however_they_are_written() {
    let source = r##"
        use crate::{Item, a::{b, c}, d::e,};
        use super::{sibling, cousin};
        use super::super::f;
        /// Not [`crate::comment`].
        pub(crate) fn g<'a>() { ('"', "\" // crate::string", r#"" crate::raw"#, crate::h::i()) }
        mod tests { use super::super::inner; use super::super::super::j; }
        use super::super::*;
    "##;
    assert_eq!(names_from_root(source, 2), ["*", "Item", "a", "d", "f", "h", "j"].into());
}

#[test]
fn a_circle_is_found_behind_other_imports() {
    let edges = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "b")];
    let mut imports: Imports = edges.map(|(from, to)| (from.into(), [to.into()].into())).into();
    assert_eq!(find_cycle(&imports), Some(vec!["b", "c", "d", "b"]));
    imports.insert("d".into(), BTreeSet::new());
    assert_eq!(find_cycle(&imports), None);
}
