fn main() -> std::process::ExitCode {
    kickback_serve::main::<coins::rules::Coins>()
}
