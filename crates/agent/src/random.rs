/// Unguessable bits, for nonces, ids and passwords.
pub(crate) fn bits() -> u64 {
    getrandom::u64().expect("the system has no source of randomness")
}
