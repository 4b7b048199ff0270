//! A model's final text, within a message, a chat, content blocks or an API's response.
//!
//! Only what is known to be that text is read, so reasoning, prompts and tools' output never are.

use std::borrow::Cow;

use itertools::Itertools;

use crate::files::members::{Members, items, members};

const ASSISTANTS: &[&str] = &["assistant", "model", "gpt", "ai", "bot", "chatbot"];
const OTHER_ROLES: &[&str] =
    &["user", "human", "system", "developer", "tool", "function", "ipython", "observation"];
const TEXT_BLOCKS: &[&str] = &["text", "output_text"];
/// A block whose type holds one of these is not addressed to the user.
const HIDDEN_BLOCKS: &[&str] = &["thinking", "reasoning", "tool", "call", "refusal"];
/// The members that a response may lie in, the likeliest first.
const ENVELOPES: &[&str] = &["response", "result", "body", "message", "output", "messages"];
const MOST_DEPTH: usize = 16;

pub(super) enum Said<'j> {
    Text(String),
    List(Texts<'j>),
}

/// A list whose items may each be a reply.
pub(super) struct Texts<'j> {
    pub(super) json: &'j str,
    pub(super) items: Vec<Item<'j>>,
    pub(super) otherwise: Otherwise,
}

pub(super) struct Item<'j> {
    pub(super) json: Cow<'j, str>,
    /// Its text, if it is one reply.
    pub(super) text: String,
    /// If it is a list too, it may be several.
    pub(super) inner: Option<Texts<'j>>,
}

/// What a list is if its items are not each a reply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Otherwise {
    Steps,
    /// Only the last item counts.
    Chat,
    /// They can be nothing else.
    Nothing,
}

impl Said<'_> {
    fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::List(list) => list.items.into_iter().exactly_one().ok().map(|item| item.text),
        }
    }
}

/// Nothing if this JSON has no known form.
pub(super) fn said(json: &str) -> Option<Said<'_>> {
    value(json.trim(), MOST_DEPTH)
}

struct JsonObject<'j>(Members<'j>);

impl<'j> JsonObject<'j> {
    /// Any other value has no members.
    fn of(json: &'j str) -> Self {
        Self(if json.starts_with('{') { members(json).unwrap_or_default() } else { Vec::new() })
    }

    /// The first of these members that is not null.
    fn get(&self, names: &[&str]) -> Option<&'j str> {
        names.iter().find_map(|name| {
            let found = self.0.iter().find(|(key, _)| key == name)?;
            Some(found.1.get()).filter(|json| *json != "null")
        })
    }

    fn word(&self, names: &[&str]) -> Option<&'j str> {
        self.get(names)?.strip_prefix('"')?.strip_suffix('"')
    }

    /// For a message, whether the model wrote it.
    fn is_assistant(&self) -> Option<bool> {
        let role = self.word(&["role", "from", "type"])?;
        let is_any = |roles: &[&str]| roles.iter().any(|known| known.eq_ignore_ascii_case(role));
        if is_any(ASSISTANTS) { Some(true) } else { is_any(OTHER_ROLES).then_some(false) }
    }

    fn is_hidden(&self) -> bool {
        let hides = |kind: &str| HIDDEN_BLOCKS.iter().any(|word| kind.contains(word));
        self.is_assistant() == Some(false)
            || self.word(&["type"]).is_some_and(hides)
            || self.word(&["channel"]).is_some_and(|channel| channel != "final")
            || self.word(&["phase"]) == Some("commentary")
            || self.get(&["thought"]) == Some("true")
    }

    fn is_block(&self) -> bool {
        self.is_hidden() || self.word(&["type"]).is_some_and(|kind| TEXT_BLOCKS.contains(&kind))
    }
}

fn value(json: &str, depth: usize) -> Option<Said<'_>> {
    let depth = depth.checked_sub(1)?;
    match json.as_bytes().first()? {
        b'"' => string(json).map(Said::Text),
        b'n' => Some(Said::Text(String::new())),
        b'{' => object(&JsonObject::of(json), depth),
        b'[' => list(json, depth),
        _ => None,
    }
}

/// A reply that was cut short may end in half a surrogate pair, which only bytes can hold.
fn string(json: &str) -> Option<String> {
    struct Lossy;
    impl serde::de::Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }
    serde::Deserializer::deserialize_bytes(&mut serde_json::Deserializer::from_str(json), Lossy)
        .ok()
}

fn object<'j>(object: &JsonObject<'j>, depth: usize) -> Option<Said<'j>> {
    let nothing = || Some(Said::Text(String::new()));
    // A model that ran out of tokens has failed, and not its request.
    let is_empty = |name| object.get(&[name]).is_some_and(|json| ["[]", "{}"].contains(&json));
    let is_spent = object.get(&["incomplete_details", "finishReason"]).is_some()
        && (is_empty("output") || is_empty("content"));
    if object.is_hidden() || is_spent {
        return nothing();
    }
    if let Some(choices) = object.get(&["choices", "candidates"]) {
        return texts(choices, items(choices)?, Otherwise::Nothing, depth);
    }
    let is_message = object.is_assistant().is_some();
    match object.get(ENVELOPES).filter(|_| !is_message || object.get(&["content"]).is_none()) {
        Some(inside) if inside.starts_with(['{', '[']) => return value(inside, depth),
        // A `response` that is plain text may have the prompt beside it, in any other member.
        Some(_) if !is_message => return None,
        None if !is_message && object.get(&["role"]).is_some() => return None,
        _ => {}
    }
    let spoken = || object.get(&["value", "message", "data"]).filter(|_| is_message);
    match object.get(&["content", "parts", "text"]).or_else(spoken) {
        Some(content) if content.starts_with('[') => blocks(&items(content)?, depth),
        Some(content) => value(content, depth),
        None if is_message || object.is_block() => nothing(),
        None => None,
    }
}

/// The blocks of one message. Its text may be cut anywhere, even inside a number, so only a block of
/// another kind, such as an image, parts it.
fn blocks<'j>(blocks: &[&str], depth: usize) -> Option<Said<'j>> {
    let text = |block: &&str| {
        let text = value(block, depth).and_then(Said::text);
        text.filter(|_| !JsonObject::of(block).is_hidden()).unwrap_or_else(|| "\n".to_owned())
    };
    Some(Said::Text(blocks.iter().map(text).collect()))
}

fn list(json: &str, depth: usize) -> Option<Said<'_>> {
    let items = items(json)?;
    let objects = items.iter().map(|item| JsonObject::of(item)).collect_vec();
    let is_bare = |(item, object): (&&str, &JsonObject<'_>)| {
        item.starts_with(['"', 'n']) || object.get(&["text", "content"]).is_some()
    };
    let is_reply = |object: &JsonObject<'_>| {
        object.is_assistant() == Some(true)
            && !object.is_hidden()
            && object.get(&["tool_calls"]).is_none_or(|calls| calls == "[]")
    };
    if objects.iter().all(is_reply) {
        texts(json, items, Otherwise::Chat, depth)
    } else if objects.iter().any(|object| object.is_assistant().is_some()) {
        let turn = objects.iter().rev().skip_while(|object| object.is_assistant() != Some(true));
        let mut turn = turn.take_while(|object| object.is_assistant() != Some(false));
        let last = turn.find(|object| object.is_assistant() == Some(true) && !object.is_hidden());
        last.map_or(Some(Said::Text(String::new())), |message| object(message, depth))
    } else if objects.iter().any(JsonObject::is_block) {
        blocks(&items, depth)
    } else if items.iter().zip(&objects).all(is_bare) {
        texts(json, items, Otherwise::Steps, depth)
    } else {
        texts(json, items, Otherwise::Nothing, depth)
    }
}

fn texts<'j>(
    json: &'j str,
    items: Vec<&'j str>,
    otherwise: Otherwise,
    depth: usize,
) -> Option<Said<'j>> {
    let text = |json: &'j str| match value(json, depth)? {
        Said::List(list) if json.starts_with('[') || list.otherwise != Otherwise::Nothing => {
            Some(Item { json: json.into(), text: list.as_one(), inner: Some(list) })
        }
        other => Some(Item { json: json.into(), text: other.text()?, inner: None }),
    };
    Some(Said::List(Texts {
        json,
        items: items.into_iter().map(text).collect::<Option<_>>()?,
        otherwise,
    }))
}

impl Texts<'_> {
    /// The text, if the list is one reply.
    pub(super) fn as_one(&self) -> String {
        let mut texts = self.items.iter().map(|item| item.text.as_str());
        match self.otherwise {
            Otherwise::Steps => texts.join("\n"),
            _ => texts.next_back().unwrap_or_default().to_owned(),
        }
    }
}
