//! The driver as the macro uses it.

use super::{CompiledLevel, compile_module};
use crate::emit::{self, Places, StaticLevel, TableSource};
use crate::model::Span;
use crate::report::{Diagnostic, Report, Severity};
use crate::syntax::Module;
use crate::{Limits, syntax};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};

/// Expands `domain!`. The input is the path of the runtime crate, a semicolon, and the declarations.
///
/// After errors the module is still written, without tables, so that uses of it cause no more.
pub fn expand(input: TokenStream) -> TokenStream {
    let Expansion { runtime, module, levels, diagnostics, places } = Expansion::new(input);
    let tables = |index: usize| levels.as_ref().map_or(&[][..], |levels| &levels[index].tables);
    let levels = module.levels.iter().enumerate();
    let levels: Vec<_> = levels
        .map(|(index, level)| StaticLevel { level, tables: TableSource::Bytes(tables(index)) })
        .collect();
    let module = (!module.domain.name.text.is_empty())
        .then(|| emit::module(&runtime, &module, &levels, Places(&places)));
    quote!(#diagnostics #module)
}

/// All that is needed to write the expansion of a `domain!`.
pub struct Expansion {
    /// The path to the runtime crate.
    pub runtime: TokenStream,
    /// The declarations.
    pub module: Module,
    /// The tables, or `None` after errors.
    pub levels: Option<Vec<CompiledLevel>>,
    /// Items that make rustc show the errors and warnings.
    pub diagnostics: TokenStream,
    /// Where rustc has each token.
    pub places: Vec<proc_macro2::Span>,
}

impl Expansion {
    /// Reads, checks and compiles the macro's input: the path to the runtime, a `;` and the user's tokens.
    pub fn new(input: TokenStream) -> Self {
        let (runtime, input) = syntax::split_runtime(input);
        let mut report = Report::default();
        let (module, places) = syntax::read_tokens(input, &Limits::default(), &mut report);
        let levels = compile_module(&module, &mut report);
        let diagnostics =
            report.diagnostics.iter().map(|diagnostic| for_rustc(diagnostic, &places)).collect();
        Self { runtime, module, levels, diagnostics, places }
    }
}

fn for_rustc(diagnostic: &Diagnostic, places: &[proc_macro2::Span]) -> TokenStream {
    let ends = |span: Span| {
        let place = |index: u32| places.get(index as usize).copied().filter(|_| span.source != 0);
        [span.start, span.end.saturating_sub(1)]
            .map(|index| place(index).unwrap_or_else(proc_macro2::Span::call_site))
    };
    let text = format!("{}\nhelp: {}", diagnostic.message, diagnostic.help);
    match diagnostic.severity {
        Severity::Warning(lint) => warning(lint, &text, ends(diagnostic.span)[0]),
        Severity::Error => {
            let notes =
                diagnostic.related.iter().map(|(span, note)| error(&format!("note: {note}"), ends(*span)));
            [error(&text, ends(diagnostic.span))].into_iter().chain(notes).collect()
        }
    }
}

/// rustc underlines from the first token of the call to the last.
fn error(text: &str, [start, end]: [proc_macro2::Span; 2]) -> TokenStream {
    let mut text = Literal::string(text);
    text.set_span(end);
    let mut call = quote_spanned!(start=> core::compile_error!);
    call.extend(quote_spanned!(end=> { #text }));
    call
}

/// Stable Rust gives a macro no way to warn but to use something deprecated.
fn warning(lint: &str, text: &str, place: proc_macro2::Span) -> TokenStream {
    let (declared, used) = (Ident::new(lint, proc_macro2::Span::call_site()), Ident::new(lint, place));
    quote! {
        const _: () = {
            #[deprecated(note = #text)]
            const fn #declared() {}
            #used();
        };
    }
}
