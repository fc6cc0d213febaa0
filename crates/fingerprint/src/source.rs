//! What one source file says, and which paths it names.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, LexError, TokenStream, TokenTree};

/// A path from a crate's name down.
pub type ModulePath = Vec<String>;

#[derive(Default)]
pub struct Source {
    /// The tokens, without documentation and test modules.
    pub code: String,
    /// The modules that it declares in other files.
    pub submodules: Vec<String>,
    /// Its submodules and every path in it, with `crate`, `self` and `super` spelt out.
    pub paths: BTreeSet<ModulePath>,
}

fn is_punctuation(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punctuation)) if punctuation.as_char() == character)
}

fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    is_punctuation(tokens.first(), ':') && is_punctuation(tokens.get(1), ':')
}

/// How many tokens at the start are a doc comment or a test module.
fn ignored(tokens: &[TokenTree]) -> usize {
    let bracket = 1 + usize::from(is_punctuation(tokens.get(1), '!'));
    let (true, Some(TokenTree::Group(attribute))) = (is_punctuation(tokens.first(), '#'), tokens.get(bracket)) else {
        return 0;
    };
    let attribute = attribute.stream().to_string().replace(' ', "");
    if attribute.starts_with("doc=") {
        return bracket + 1;
    }
    // `#[cfg(test)] pub(crate) mod name` and then a body or a semicolon.
    let keyword = tokens.iter().take(5).position(|token| matches!(token, TokenTree::Ident(word) if word == "mod"));
    keyword.filter(|_| attribute == "cfg(test)").map_or(0, |place| (place + 3).min(tokens.len()))
}

impl Source {
    pub fn parse(text: &str, module: &[String]) -> Result<Self, LexError> {
        let mut source = Self::default();
        source.read(text.parse()?, module, &[]);
        source.paths.extend(source.submodules.iter().map(|child| [module, std::slice::from_ref(child)].concat()));
        Ok(source)
    }

    /// `prefix` is the path before the braces of a `use` group, if `stream` is their inside.
    fn read(&mut self, stream: TokenStream, module: &[String], prefix: &[String]) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let (mut place, mut path) = (0, prefix.to_vec());
        while let Some(token) = tokens.get(place) {
            if let skipped @ 1.. = ignored(&tokens[place..]) {
                place += skipped;
                continue;
            }
            place += 1;
            if let TokenTree::Group(group) = token {
                self.code += &format!("{:?}( ", group.delimiter());
                self.read(group.stream(), module, if group.delimiter() == Delimiter::Brace { &path } else { &[] });
                self.code += ") ";
                path = prefix.to_vec();
                continue;
            }
            let word = token.to_string();
            self.code += &format!("{word} ");
            let continues = matches!(token, TokenTree::Ident(_)) && starts_with_separator(&tokens[place..]);
            if continues || !path.is_empty() {
                if word == "," {
                    continue;
                }
                match (word.as_str(), path.is_empty()) {
                    ("crate", true) => path.push(module[0].clone()),
                    ("self", true) => path.extend_from_slice(module),
                    ("super", true) => path.extend_from_slice(&module[..module.len() - 1]),
                    ("super", false) => drop(path.pop()),
                    _ => path.push(word),
                }
                if continues {
                    self.code += ":: ";
                    place += 2;
                } else {
                    self.paths.insert(std::mem::replace(&mut path, prefix.to_vec()));
                }
            } else if word == "mod" && is_punctuation(tokens.get(place + 1), ';') {
                self.submodules.push(tokens[place].to_string());
            }
        }
    }
}
