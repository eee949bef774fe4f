//! Quoting a user's text in a message.

const MAX_CHARS: usize = 60;

/// The start of `text`, on one line and without a backtick, so that it can stand between two of them.
pub fn excerpt(text: &str) -> String {
    let plain = |c: char| match c {
        '`' => '\'',
        c if c.is_control() => ' ',
        c => c,
    };
    text.chars().take(MAX_CHARS).map(plain).chain(text.chars().nth(MAX_CHARS).map(|_| '…')).collect()
}
