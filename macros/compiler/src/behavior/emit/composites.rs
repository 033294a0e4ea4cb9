//! Nodes with any number of children.

use super::node::{Code, Emitter, Parts, width};
use crate::behavior::tree::{Count, Kind, Needs, Node};
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Emitter<'a> {
    pub fn in_order(&mut self, needs: Needs, children: &'a [Node]) -> Parts {
        let cursor = self.cell(children.len() as u64);
        let children: Vec<Code> = children.iter().map(|child| self.node(child)).collect();
        let steps = self.steps(needs, &cursor, ticks(&children));
        let halt = halt_one(&quote!(#cursor.get(__state)), 1, &children);
        Parts {
            tick: quote!(let __running = #cursor.get(__state); let __first = __running; #steps),
            halt: quote!(#halt #cursor.set(__state, 0);),
            memory: quote!(Cursor(#cursor)),
        }
    }

    /// Evaluates the children's `ticks` from `__first` on, which counts from one.
    pub fn steps(&mut self, needs: Needs, cursor: &TokenStream, ticks: Vec<TokenStream>) -> TokenStream {
        let (done, status, goes_on) = (self.block_label(), &self.status, self.goes_on(needs));
        let steps = (1u64..).zip(ticks).map(|(number, tick)| {
            quote! {
                if __first <= #number {
                    let __status = #tick;
                    if __status != #goes_on {
                        #cursor.set(__state, if __status == #status::Running { #number } else { 0 });
                        break #done __status;
                    }
                }
            }
        });
        quote!(#done: { #(#steps)* #cursor.set(__state, 0); #goes_on })
    }

    pub fn random(&mut self, needs: Needs, children: &'a [Node]) -> Parts {
        let offset = self.generator.unwrap_or_else(|| self.reserve(8));
        self.generator = Some(offset);
        let generator = self.cell_at(offset, 8);
        if !children.iter().any(|child| matches!(child.kind, Kind::Weight(_))) {
            return self.reordered(needs, &quote!(shuffle(__state, #generator)), children);
        }
        let weights = children.iter().map(|child| match &child.kind {
            Kind::Weight(weight) => self.convert(quote!(Weight), quote!(share), weight),
            _ => quote!(0.0),
        });
        let draw = quote!(draw(__state, #generator, [#(#weights),*]));
        self.reordered(needs, &draw, children)
    }

    pub fn utility(&mut self, children: &'a [Node]) -> Parts {
        let scores = children.iter().map(|child| match &child.kind {
            Kind::Score(score) => self.call("score", score),
            _ => quote!(0.0),
        });
        let rank = quote!(rank(__state, [#(#scores),*]));
        self.reordered(Needs::Any, &rank, children)
    }

    /// Tries the children in the order that `arrange`, a method call on the runtime's `Order`, sets on entry.
    fn reordered(&mut self, needs: Needs, arrange: &TokenStream, children: &'a [Node]) -> Parts {
        let length = children.len();
        let position = self.cell(length as u64);
        self.reserve(length * width(length as u64));
        let children: Vec<Code> = children.iter().map(|child| self.node(child)).collect();
        let (status, support, goes_on) = (&self.status, &self.support, self.goes_on(needs));
        let order = quote!((#support::Order { position: #position, length: #length }));
        let (indices, ticks) = (0..length as u64, children.iter().map(|child| child.tick(quote!(__resumes))));
        let tick = quote! {
            if !__resumed {
                #order.#arrange;
            }
            let mut __resumes = __resumed;
            loop {
                let __status = match #order.current(__state) { #(#indices => #ticks)* _ => #goes_on };
                if __status == #status::Running {
                    break __status;
                }
                if __status != #goes_on || !#order.advance(__state) {
                    #order.clear(__state);
                    break __status;
                }
                __resumes = false;
            }
        };
        let halt = halt_one(&quote!(#order.current(__state)), 0, &children);
        Parts { tick, halt: quote!(#halt #order.clear(__state);), memory: quote!(Order(#order)) }
    }

    pub fn parallel(&mut self, needs: Needs, children: &'a [Node]) -> Parts {
        let first_flag = self.reserve(children.len());
        let flags = first_flag..self.size;
        let (ticks, halts): (Vec<_>, Vec<_>) =
            flags.clone().zip(children).map(|(flag, child)| self.flagged(flag, child)).unzip();
        let (done, status, goes_on) = (self.block_label(), &self.status, self.goes_on(needs));
        let halt = quote!(#(#halts)*);
        let tick = quote! {
            let __status = #done: {
                let mut __so_far = #goes_on;
                #(if !__resumed || __state[#flags] != 0 {
                    #ticks
                    match __status {
                        #goes_on => {}
                        #status::Running => __so_far = __status,
                        _ => break #done __status,
                    }
                })*
                __so_far
            };
            if __status != #status::Running && __status != #goes_on { #halt }
            __status
        };
        Parts { tick, halt, memory: quote!(Parallel(#first_flag)) }
    }

    pub fn quorum(&mut self, count: &Count, children: &'a [Node]) -> Parts {
        let (length, count) = (children.len() as u64, self.count(count));
        let (needed, first_flag) = (self.cell(length), self.reserve(children.len()));
        let flags = first_flag..self.size;
        let (ticks, halts): (Vec<_>, Vec<_>) =
            flags.clone().zip(children).map(|(flag, child)| self.flagged(flag, child)).unzip();
        let (status, halt, all) = (&self.status, quote!(#(#halts)* #needed.set(__state, 0);), flags.clone());
        let tick = quote! {
            // The successes that are still needed, and the children that may yet give one.
            let (mut __needed, mut __open) = if __resumed {
                (#needed.get(__state), 0 #(+ __state[#all] as ::core::primitive::u64)*)
            } else {
                (#count, #length)
            };
            #(if __needed != 0 && __needed <= __open && (!__resumed || __state[#flags] != 0) {
                #ticks
                __needed -= (__status == #status::Success) as ::core::primitive::u64;
                __open -= (__status != #status::Running) as ::core::primitive::u64;
            })*
            if __needed != 0 && __needed <= __open {
                #needed.set(__state, __needed);
                #status::Running
            } else {
                #halt
                if __needed == 0 { #status::Success } else { #status::Failure }
            }
        };
        Parts { tick, halt, memory: quote!(Quorum { needed: #needed, flags: #first_flag }) }
    }

    /// The result of a child that does not decide the composite's.
    fn goes_on(&self, needs: Needs) -> TokenStream {
        let status = &self.status;
        match needs {
            Needs::All => quote!(#status::Success),
            Needs::Any => quote!(#status::Failure),
        }
    }
}

/// Ticks each child. The one that `__running` names, counting from one, is resumed.
fn ticks(children: &[Code]) -> Vec<TokenStream> {
    (1u64..).zip(children).map(|(number, child)| child.tick(quote!(__running == #number))).collect()
}

/// Halts the child that `running` names, where the first child is `first`.
pub fn halt_one(running: &TokenStream, first: u64, children: &[Code]) -> TokenStream {
    let (numbers, halts) = (first.., children.iter().map(|child| &child.halt));
    quote!(match #running { #(#numbers => { #halts })* _ => {} })
}
