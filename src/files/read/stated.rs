//! Rules that rows seem to state in another way than ours. They are not followed, so they must not differ.

use super::selector::Selector;
use super::{Outline, Row};
use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::game::{MoveChanges, Moves, Ops, RuleChanges, Rules};
use crate::request::FileOptions;
use crate::text::quoted;

const OPS_NAMES: &[&str] = &["ops", "operators", "operations"];

/// Places that may state rules, each with the setting that would settle the matter.
pub(super) struct Stated(Vec<(Selector, Setting)>);

fn setting(name: &str, chosen: MoveChanges) -> Option<Setting> {
    let (setting, is_chosen) = match name.trim_start_matches("allowed") {
        name if OPS_NAMES.contains(&name) => (MoveChanges::OPS, chosen.ops.is_some()),
        "steps" => (MoveChanges::STEPS, chosen.steps.is_some()),
        "use" => (MoveChanges::USE, chosen.usage.is_some()),
        "order" => (MoveChanges::ORDER, chosen.order.is_some()),
        "game" | "rules" => (RuleChanges::GAME, chosen.is_any()),
        _ => return None,
    };
    (!is_chosen).then_some(setting)
}

/// Whether a text states other rules than these.
fn differs(place: &Selector, setting: Setting, text: &str, moves: Moves) -> bool {
    let text = text.trim().to_lowercase();
    match setting {
        MoveChanges::OPS => {
            let signs = text.replace(['[', ']', '(', ')', '"', '\''], " ").replace("**", "^");
            let signs = signs.replace(['×', 'x'], "*").replace('÷', "/").replace('−', "-");
            signs.parse::<Ops>().is_ok_and(|ops| ops != moves.ops)
        }
        MoveChanges::STEPS => text.parse().is_ok_and(|steps| moves.steps != steps),
        MoveChanges::USE => text.parse().is_ok_and(|usage| moves.usage != usage),
        MoveChanges::ORDER => text.parse().is_ok_and(|order| moves.order != order),
        _ if place.own_name.ends_with("rules") && Rules::game(&text).is_err() => true,
        _ => Rules::game(&text).is_ok_and(|game| game.moves != moves),
    }
}

impl Stated {
    pub(super) fn find(
        outline: &Outline,
        hand: &str,
        options: &FileOptions,
        chosen: MoveChanges,
    ) -> Self {
        let places = outline.near(hand, options, |name| setting(name, chosen).is_some());
        let with_settings = places
            .into_iter()
            .filter_map(|(_, place)| Some((place.clone(), setting(&place.own_name, chosen)?)));
        Self(with_settings.collect())
    }

    /// Fails if a row states other rules than these.
    pub(super) fn check(&self, row: &Row, moves: Moves) -> Result<()> {
        for (place, setting) in &self.0 {
            if let Some(text) = place.get(row).filter(|text| differs(place, *setting, text, moves))
            {
                let (name, text, ours) = (quoted(&place.name), quoted(&text), moves.to_row_text());
                return Err(unmet!(
                    Problem::BadSetting,
                    format!(
                        "{name} seems to state rules, {text}, that would not be followed; choose the rules with "
                    ),
                    *setting,
                    format!(", or give each row a column 'rules' like {ours}")
                ));
            }
        }
        Ok(())
    }
}
