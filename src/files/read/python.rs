//! Lists and dictionaries as Python prints them, which is how pandas puts them in a CSV cell.

/// The same value as JSON, if it is one.
pub(super) fn to_json(text: &str) -> Option<String> {
    let (mut json, mut rest) = (String::with_capacity(text.len()), text.trim());
    while let Some(c) = rest.chars().next() {
        // A numpy array has no commas.
        if "'\"{[".contains(c) && json.ends_with(['"', '}', ']']) {
            json.push(',');
        }
        let constants = [("None", "null"), ("True", "true"), ("False", "false")];
        if let Some((python, constant)) = constants.iter().find(|(name, _)| rest.starts_with(name))
        {
            json += constant;
            rest = &rest[python.len()..];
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
