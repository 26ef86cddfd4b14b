//! The questions that are answered from a canonical form alone.

use num_rational::BigRational;

use super::Solver;
use crate::base::Result;
use crate::builtin::Builtin;
use crate::interp::Arguments;
use crate::theory::{Player, Thermograph};
use crate::value::{Detail, Record, Value};

impl Solver {
    pub(super) fn measure(&mut self, question: Builtin, arguments: &Arguments) -> Result<Value> {
        let g = match question {
            Builtin::Nimber => self.nimber(&arguments[0])?,
            Builtin::FromCgsuite => {
                self.forms.from_cgsuite(&arguments[0].as_text()?.iter().collect::<String>(), &self.budget)?
            }
            _ => self.form(&arguments[0].as_game()?)?,
        };
        let by = if question == Builtin::Heat { self.form(&arguments[1].as_game()?)? } else { g };
        let Solver { forms, budget, .. } = self;
        let form = match question {
            Builtin::LeftStop => return Ok(forms.stop(g, Player::Left, budget)?.into()),
            Builtin::RightStop => return Ok(forms.stop(g, Player::Right, budget)?.into()),
            Builtin::Mean => return Ok(forms.thermograph(g, budget)?.mean.into()),
            Builtin::Temperature => return Ok(forms.thermograph(g, budget)?.temperature.into()),
            Builtin::Thermograph => return Ok(thermograph(forms.thermograph(g, budget)?)),
            Builtin::Birthday => return Ok(forms.birthday(g, budget)?.into()),
            Builtin::IsNumber => return Ok(forms.as_number(g).is_some().into()),
            Builtin::AtomicWeight => forms.atomic_weight(g, budget)?,
            Builtin::Cool => forms.cool(g, &*arguments[1].as_rational()?, budget)?,
            Builtin::Heat => forms.heat(g, by, budget)?,
            Builtin::Tiny => forms.tiny(g, budget)?,
            Builtin::Miny => forms.tiny(g, budget).and_then(|tiny| forms.negate(tiny, budget))?,
            _ => g,
        };
        Ok(self.exported(form))
    }
}

fn thermograph(Thermograph { mean, temperature, left, right }: Thermograph) -> Value {
    let wall = |corners: Vec<(BigRational, BigRational)>| {
        corners.into_iter().map(|(t, x)| Value::tuple(vec![t.into(), x.into()])).collect()
    };
    let fields =
        vec![("mean", mean.into()), ("temperature", temperature.into()), ("left", wall(left)), ("right", wall(right))];
    Record::value("thermograph", fields, Detail::None)
}
