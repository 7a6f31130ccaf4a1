//! Derives the token counter's tables, in the layout that `src/tokens/layout.rs` describes.

use std::error::Error;
use std::fs;
use std::path::Path;

use regex_syntax::hir::{Class, HirKind};
use tiktoken_rs::CoreBPE;

use crate::layout::{self, ABSENT, BLOCK_LENGTH, HEAD_BYTES, OFFSET_BITS, class};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub fn write(directory: &Path) -> Result<()> {
    write_classes(directory)?;
    write_vocabulary(&tiktoken_rs::o200k_base()?, &directory.join("o200k_base"))?;
    write_vocabulary(&tiktoken_rs::cl100k_base()?, &directory.join("cl100k_base"))
}

fn write_classes(directory: &Path) -> Result<()> {
    let patterns = [
        (class::LETTER, r"\p{L}"),
        (class::UPPER, r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"),
        (class::LOWER, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"),
        (class::NUMBER, r"\p{N}"),
        (class::SPACE, r"\s"),
        (class::NEWLINE, r"[\r\n]"),
        (class::SYMBOL, r"[^\s\p{L}\p{N}]"),
    ];
    let mut all = vec![0; char::MAX as usize + 1];
    for (bit, pattern) in patterns {
        let HirKind::Class(Class::Unicode(set)) = regex_syntax::parse(pattern)?.into_kind() else {
            return Err(format!("{pattern} is not a Unicode class").into());
        };
        for range in set.ranges() {
            for classes in &mut all[range.start() as usize..=range.end() as usize] {
                *classes |= bit;
            }
        }
    }

    let mut distinct: Vec<&[u8]> = Vec::new();
    let mut blocks = Vec::new();
    for block in all.chunks(BLOCK_LENGTH) {
        let number = distinct.iter().position(|&known| known == block).unwrap_or(distinct.len());
        if number == distinct.len() {
            distinct.push(block);
        }
        blocks.push(u8::try_from(number)?);
    }
    fs::write(directory.join("unicode.blocks"), blocks)?;
    Ok(fs::write(directory.join("unicode.classes"), distinct.concat())?)
}

fn write_vocabulary(source: &CoreBPE, stem: &Path) -> Result<()> {
    // Ordinary tokens have consecutive ranks, and a gap parts them from the special ones.
    let ranked: Vec<Vec<u8>> = (0..).map_while(|rank| source.decode_bytes(&[rank]).ok()).collect();

    let mut tokens = Vec::new();
    // A fuller table makes the searches that fail, which merging is full of, much longer.
    let mut slots = vec![ABSENT; ranked.len() * 7 / 4];
    let mut pairs = vec![ABSENT; 1 << 16];
    // In order of rank, so that the commonest tokens get the first slot that a search tries.
    for token in &ranked {
        let offset = u32::try_from(tokens.len())?;
        tokens.push(u8::try_from(token.len())?);
        tokens.extend(token);
        if let [first, second] = token[..] {
            pairs[usize::from(u16::from_be_bytes([first, second]))] = offset;
        }
        let hash = layout::hash(token, layout::head(token, token.len()));
        let (mut slot, tag) = layout::home(hash, slots.len());
        while slots[slot] != ABSENT {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = tag << OFFSET_BITS | offset;
    }
    tokens.extend([0; HEAD_BYTES]);
    assert!(tokens.len() < 1 << OFFSET_BITS, "the offsets of {stem:?} do not fit in a slot");

    let bytes = |words: Vec<u32>| words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>();
    fs::write(stem.with_extension("tokens"), tokens)?;
    fs::write(stem.with_extension("slots"), bytes(slots))?;
    Ok(fs::write(stem.with_extension("pairs"), bytes(pairs))?)
}
