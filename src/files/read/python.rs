//! Lists and dictionaries as Python prints them, which is how pandas puts them in a CSV cell.

/// The same value as JSON, if it is one.
pub(super) fn to_json(text: &str) -> Option<String> {
    let (mut json, mut rest) = (String::with_capacity(text.len()), text.trim());
    while let Some(c) = rest.chars().next() {
        // A numpy array has no commas.
        if "'\"{[".contains(c) && json.ends_with(['"', '}', ']']) {
            json.push(',');
        }
        let constants = [
            ("None", "null"),
            ("True", "true"),
            ("False", "false"),
            ("nan", "null"),
            ("array(", ""),
        ];
        if let Some((python, constant)) = constants.iter().find(|(name, _)| rest.starts_with(name))
        {
            json += constant;
            rest = &rest[python.len()..];
        } else if rest.starts_with("dtype=") {
            json.pop();
            rest = rest.split_once(')')?.1;
        } else if c == ')' {
            rest = &rest[1..];
        } else if c == '\'' || c == '"' {
            let string;
            (string, rest) = read_string(&rest[1..], c)?;
            json += &serde_json::to_string(&string).ok()?;
        } else {
            json.push(c);
            rest = &rest[c.len_utf8()..];
        }
        rest = rest.trim_start();
    }
    Some(json)
}

/// Whether this prints a message: as a dictionary, as an object like `Message(content='...')`, or as
/// such an object's fields alone.
pub(super) fn is_message(text: &str) -> bool {
    const FIELDS: [&str; 7] =
        ["content", "text", "thinking", "reasoning", "choices", "output", "parts"];
    let start = text.trim_start().trim_start_matches(['[', '(']);
    if start.starts_with("{'") {
        return FIELDS.iter().any(|field| text.contains(&format!("'{field}':")));
    }
    let after_name =
        |text| str::trim_start_matches(text, |c: char| c.is_ascii_alphabetic() || "_.".contains(c));
    let fields = after_name(start).strip_prefix('(').map_or(start, str::trim_start);
    let has_field = |field: &&str| {
        ["='", "=\"", "=[", "=None"].iter().any(|value| text.contains(&format!("{field}{value}")))
    };
    fields.starts_with(char::is_alphabetic)
        && after_name(fields).starts_with('=')
        && FIELDS.iter().any(has_field)
}

/// The text up to the closing quote, and what follows that.
fn read_string(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut string, mut chars) = (String::new(), text.chars());
    loop {
        string.push(match chars.next()? {
            c if c == quote => return Some((string, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                kind @ ('x' | 'u' | 'U') => {
                    let digits = chars.by_ref().take(2 << "xuU".find(kind)?);
                    let code = u32::from_str_radix(&digits.collect::<String>(), 16).ok()?;
                    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
                }
                other => other,
            },
            c => c,
        });
    }
}
