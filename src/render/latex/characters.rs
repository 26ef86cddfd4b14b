//! What LaTeX calls the characters beyond ASCII. Only its default fonts are used, and the AMS's, which come with it.

/// The tables hold entries between blanks, each a character and then its LaTeX.
fn look_up(table: &'static str, letter: char) -> Option<&'static str> {
    table.split_ascii_whitespace().find_map(|entry| entry.strip_prefix(letter))
}

const TEXT: &str = r#"
    –\textendash ‒\textendash —\textemdash ―\textemdash ‐- ‑- ‘` ’' “`` ”'' ‚, „,\kern-.1em, ʼ' ʻ` ´\'{} …\dots
    ¡\textexclamdown ¿\textquestiondown ⁄/ ‰\textperthousand €\texteuro £\pounds ¥\textyen ¢\textcent
    ©\textcopyright ®\textregistered ™\texttrademark №\textnumero ª\textordfeminine º\textordmasculine
    «$\scriptscriptstyle\ll$ »$\scriptscriptstyle\gg$ ‹$\scriptscriptstyle<$ ›$\scriptscriptstyle>$
    ß\ss æ\ae Æ\AE œ\oe Œ\OE ø\o Ø\O ł\l Ł\L ı\i ȷ\j ĳij ĲIJ ﬀff ﬁfi ﬂfl ﬃffi ﬄffl
    đd\llap{\raise.75ex\hbox{-}} ħ\rlap{\raise.75ex\hbox{-}}h Đ\rlap{\raise.3ex\hbox{-}}D Ð\rlap{\raise.3ex\hbox{-}}D
    Ħ\rlap{\kern.2em\raise.65ex\hbox{-}}H ŧ\rlap{-}t Ŧ\rlap{\kern.2em\raise.3ex\hbox{-}}T ŀl$\cdot$ ĿL\llap{$\cdot$}
    ð{\usefont{U}{msb}{m}{n}g} þ\rlap{b}p Þ\rlap{I}\lower.35ex\hbox{P}
"#;

const MATH: &str = r"
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa λ\lambda μ\mu µ\mu
    ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
    Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta ∆\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I} Κ\mathrm{K}
    Λ\Lambda Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T} Υ\Upsilon Φ\Phi Χ\mathrm{X}
    Ψ\Psi Ω\Omega
    ↑\uparrow ↓\downarrow ⇑\Uparrow ⇓\Downarrow ↕\updownarrow ←\leftarrow →\rightarrow ↔\leftrightarrow ↦\mapsto
    ⇐\Leftarrow ⇒\Rightarrow ⇔\Leftrightarrow ↗\nearrow ↘\searrow ↙\swarrow ↖\nwarrow ↪\hookrightarrow
    ⟵\longleftarrow ⟶\longrightarrow ⟸\Longleftarrow ⟹\Longrightarrow ⟺\Longleftrightarrow
    ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∙\bullet •\bullet ∘\circ ∗\ast ⋆\star ∕/ ∖\setminus ⊕\oplus ⊖\ominus ⊗\otimes
    ⊙\odot ∧\wedge ∨\vee ¬\neg ∩\cap ∪\cup ⊓\sqcap ⊔\sqcup ⊎\uplus ∑\sum ∏\prod ∫\int ⋂\bigcap ⋃\bigcup ⨁\bigoplus √\surd
    ≤\le ≥\ge ⩽\le ⩾\ge ≦\le ≧\ge ≪\ll ≫\gg ≠\ne ≡\equiv ≈\approx ∼\sim ≃\simeq ≅\cong ≍\asymp ∝\propto ≔:= ≺\prec ≻\succ
    ⪯\preceq ⪰\succeq ≼\preceq ≽\succeq ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∣\mid ∥\parallel ‖\|
    ⊥\bot ⟂\perp ⊤\top ⊢\vdash ⊣\dashv ⊨\models ⊲\triangleleft ⊳\triangleright ◁\triangleleft ▷\triangleright
    ⧏\triangleleft\mkern-2mu| ⧐|\mkern-2mu\triangleright
    ∞\infty ∅\emptyset ∀\forall ∃\exists ∂\partial ∇\nabla ℵ\aleph ℓ\ell ℏ\hbar ℘\wp ℜ\Re ℑ\Im ∠\angle
    ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ⟨\langle ⟩\rangle ⟦[\![ ⟧]\!] ⋯\cdots ⋮\vdots ⋱\ddots
    °{}^\circ ′{}' ″{}'' ‴{}''' §\mathsection ¶\mathparagraph †\dagger ‡\ddagger
    ○\circ ◦\circ ●\bullet ◯\bigcirc △\triangle ▽\bigtriangledown ⋄\diamond ◇\diamondsuit
    ♠\spadesuit ♣\clubsuit ♡\heartsuit ♥\heartsuit ♢\diamondsuit ♦\diamondsuit ♭\flat ♮\natural ♯\sharp
    ℬ\mathcal{B} ℰ\mathcal{E} ℱ\mathcal{F} ℋ\mathcal{H} ℐ\mathcal{I} ℒ\mathcal{L} ℳ\mathcal{M} ℛ\mathcal{R} ℎh
    ½\frac12 ⅓\frac13 ⅔\frac23 ¼\frac14 ¾\frac34 ⅕\frac15 ⅖\frac25 ⅗\frac35 ⅘\frac45 ⅙\frac16 ⅚\frac56 ⅐\frac17
    ⅛\frac18 ⅜\frac38 ⅝\frac58 ⅞\frac78 ⅑\frac19 ⅒\frac1{10}
";

/// Places in the fonts `msam` and `msbm`.
const AMS_A: &str = "□3 ∎4 ■4 ◊6 ⊞1 ⊠2 ∴41 ∵42 ≲46 ≳38 ≶55 ≷63 ⊴69 ⊵68 ★70 ▼72 ▶73 ◀74 ▲78 ⊻89 ✓88 ✔88";
const AMS_B: &str = "ℂ67 ℍ72 ℕ78 ℙ80 ℚ81 ℝ82 ℤ90 ⊊40 ⊋41 ∤45 ∦44 ∄64";

const RAISED: &str = "⁰0 ¹1 ²2 ³3 ⁴4 ⁵5 ⁶6 ⁷7 ⁸8 ⁹9 ⁺+ ⁻- ⁼= ⁽( ⁾) ᵃa ᵇb ᶜc ᵈd ⁱi ʲj ᵏk ᵐm ⁿn ᵖp ᵗt ˣx ʸy ᴸL ᴿR ᵀT";
const LOWERED: &str = "₀0 ₁1 ₂2 ₃3 ₄4 ₅5 ₆6 ₇7 ₈8 ₉9 ₊+ ₋- ₌= ₍( ₎) ₐa ₑe ᵢi ⱼj ₖk ₗl ₘm ₙn ₒo ₚp ᵣr ₛs ₜt ₓx";

/// The command for a combining mark in text, and that in a formula if it stands above its letter.
pub fn accent(mark: char) -> Option<(&'static str, Option<&'static str>)> {
    let above = |text, math| (text, Some(math));
    Some(match mark {
        '\u{300}' => above(r"\`", r"\grave"),
        '\u{301}' => above(r"\'", r"\acute"),
        '\u{302}' => above(r"\^", r"\hat"),
        '\u{303}' => above(r"\~", r"\tilde"),
        '\u{304}' | '\u{305}' => above(r"\=", r"\bar"),
        '\u{306}' => above(r"\u", r"\breve"),
        '\u{307}' => above(r"\.", r"\dot"),
        '\u{308}' => above(r#"\""#, r"\ddot"),
        '\u{30a}' => above(r"\r", r"\mathring"),
        '\u{30b}' => above(r"\H", r"\ddot"),
        '\u{30c}' => above(r"\v", r"\check"),
        '\u{323}' => (r"\d", None),
        '\u{326}' => (r"\textcommabelow", None),
        '\u{327}' => (r"\c", None),
        '\u{331}' => (r"\b", None),
        _ => return None,
    })
}

/// The default fonts lack these marks, so a small sign after the letter is moved into their place.
pub fn appendage(mark: char) -> Option<&'static str> {
    Some(match mark {
        '\u{309}' => r"\llap{\raise1.5ex\hbox{\tiny?}\kern.1em}",
        '\u{31b}' => r"\kern-.15em\lower.2ex\hbox{'}\kern-.1em{}",
        '\u{328}' => r"\llap{\lower.5ex\hbox{\tiny c}}",
        _ => return None,
    })
}

pub fn text(letter: char) -> Option<&'static str> {
    look_up(TEXT, letter)
}

pub fn script(letter: char) -> Option<(char, &'static str)> {
    [('^', RAISED), ('_', LOWERED)].into_iter().find_map(|(sign, table)| Some((sign, look_up(table, letter)?)))
}

/// For a formula. In braces, an arrow or a star is spaced as a value and not as an operator.
pub fn symbol(letter: char) -> Option<String> {
    let ams = |font: char, place: &str| format!(r"\mbox{{\usefont{{U}}{{ms{font}}}{{m}}{{n}}\char{place}}}");
    let nth = |first: char| (u32::from(letter) - u32::from(first)) as u8;
    let styled = |style: &str, from: u8, first| format!(r"\math{style}{{{}}}", char::from(from + nth(first)));
    let fixed = match letter {
        '−' => "-",
        '*' => r"{\ast}",
        '{' => r"\{",
        '}' => r"\}",
        '|' => r"\mid ",
        '\\' => r"\backslash ",
        '<' => "<",
        '>' => ">",
        _ if letter.is_ascii() => return None,
        '𝐀'..='𝐙' => return Some(styled("bf", b'A', '𝐀')),
        '𝐚'..='𝐳' => return Some(styled("bf", b'a', '𝐚')),
        '𝐴'..='𝑍' => return Some(styled("normal", b'A', '𝐴')),
        '𝑎'..='𝑧' => return Some(styled("normal", b'a', '𝑎')),
        '𝒜'..='𝒵' => return Some(styled("cal", b'A', '𝒜')),
        '𝓐'..='𝓩' => return Some(styled("cal", b'A', '𝓐')),
        '𝔸'..='𝕐' => return Some(ams('b', &(b'A' + nth('𝔸')).to_string())),
        _ => {
            return (look_up(MATH, letter).map(|command| format!("{{{command}}}")))
                .or_else(|| look_up(AMS_A, letter).map(|place| ams('a', place)))
                .or_else(|| look_up(AMS_B, letter).map(|place| ams('b', place)));
        }
    };
    Some(fixed.to_owned())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use unicode_normalization::UnicodeNormalization;

    use super::*;

    #[test]
    fn no_character_has_two_entries_and_none_is_ascii() {
        let mut seen = HashSet::new();
        for entry in [TEXT, MATH, AMS_A, AMS_B, RAISED, LOWERED].into_iter().flat_map(str::split_ascii_whitespace) {
            let (letter, command) = entry.split_at(entry.ceil_char_boundary(1));
            assert!(!letter.is_ascii() && command.is_ascii() && !command.is_empty() && seen.insert(letter), "{entry}");
        }
    }

    #[test]
    fn scripts_are_those_of_unicode() {
        for entry in [RAISED, LOWERED].into_iter().flat_map(str::split_ascii_whitespace) {
            let plain: Vec<char> = entry.nfkd().map(|letter| if letter == '−' { '-' } else { letter }).collect();
            assert_eq!(plain[0], plain[1], "{entry}");
        }
    }
}
