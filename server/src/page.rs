//! Serves the web page's files, and the page itself for every invite link.

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use kickback_protocol::trim_pasted;
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;

const PAGE: &str = "index.html";
const FOR_EVER: &str = "public, max-age=31536000, immutable";
/// A stale page would load a stale game, which no room would take.
const NEVER: &str = "no-store";

pub fn has_page(folder: &Path) -> bool {
    folder.join(PAGE).is_file()
}

pub fn router(game: &'static str, folder: Option<PathBuf>) -> Router {
    let beside = env::current_exe().map(|program| program.with_file_name("web"));
    let mut usual = beside.into_iter().chain([PathBuf::from("web/dist")]);
    let folder = folder.or_else(|| usual.find(|folder| has_page(folder)));
    match &folder {
        Some(folder) => tracing::info!(folder = %folder.display(), "serving the web page"),
        None => tracing::info!("no web page was found, so only native clients can play"),
    }
    Router::new().fallback(get(serve)).with_state((game, folder.map(Arc::from)))
}

async fn serve(
    State((game, folder)): State<(&'static str, Option<Arc<Path>>)>,
    request: Request,
) -> Response {
    let path = percent_decode_str(request.uri().path()).decode_utf8_lossy().into_owned();
    let mut response = match (target(&path), folder) {
        (Target::Page, None) => {
            Html(include_str!("no_page.html").replace("GAME", game)).into_response()
        }
        (Target::Page, Some(folder)) => file(folder, PAGE, request).await,
        (Target::File(name), Some(folder)) => file(folder, name, request).await,
        // Relative, so that it holds behind a proxy under a sub-path.
        (Target::Invite(code), _) => {
            let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
            Redirect::temporary(&format!("../{code}{query}")).into_response()
        }
        (Target::File(_) | Target::Nothing, _) => not_found(),
    };
    let found = response.status().is_success() || response.status() == StatusCode::NOT_MODIFIED;
    let caching = if found && is_hashed(&path) { FOR_EVER } else { NEVER };
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

#[derive(Debug, PartialEq)]
enum Target<'a> {
    Page,
    File(&'a str),
    /// An invite link with a slash after its code.
    Invite(&'a str),
    Nothing,
}

fn target(path: &str) -> Target<'_> {
    // The page's relative links lead to `/r/NAME.EXT` when it was opened as `/r/CODE`.
    let invited = path.strip_prefix("/r/").or(path.strip_prefix("/R/"));
    let name = invited.or(path.strip_prefix('/')).unwrap_or(path);
    let is_file = trim_pasted(name).contains('.');
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains('\\');
    let is_code = |code: &&str| code.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let before_slash = trim_pasted(name).strip_suffix('/').filter(is_code);
    match invited {
        _ if name.is_empty() => Target::Page,
        Some(_) if !is_file && !name.contains('/') => Target::Page,
        Some(_) if let Some(code) = before_slash => Target::Invite(code),
        _ if name.split('/').all(is_plain) => Target::File(name),
        _ => Target::Nothing,
    }
}

/// Whether the name is like `name-0123456789abcdef.ext`, and so changes with the content.
fn is_hashed(path: &str) -> bool {
    let hash = path.rsplit_once('-').and_then(|(_, rest)| rest.split_once('.'));
    hash.is_some_and(|(hash, extension)| {
        let is_hash = hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash && !extension.is_empty() && !extension.contains('/')
    })
}

async fn file(folder: Arc<Path>, name: &str, request: Request) -> Response {
    let path = folder.join(name);
    let checked = tokio::task::spawn_blocking(move || is_inside(&folder, &path).then_some(path));
    let Ok(Some(path)) = checked.await else { return not_found() };
    // Browsers ask for brotli only over TLS and from localhost.
    let mut file = ServeFile::new(path).precompressed_br().precompressed_gzip();
    file.try_call(request).await.map_or_else(|_| not_found(), IntoResponse::into_response)
}

/// Whether the file and its compressed copies are in the folder, wherever their links lead.
fn is_inside(folder: &Path, file: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let copies = [file.into(), file.with_added_extension("br"), file.with_added_extension("gz")];
    let mut real = copies.iter().filter_map(|copy: &PathBuf| copy.canonicalize().ok()).peekable();
    real.peek().is_some() && real.all(|copy| copy.starts_with(&folder) && copy.is_file())
}

fn not_found() -> Response {
    (StatusCode::NOT_FOUND, "There is nothing at this address.\n").into_response()
}
