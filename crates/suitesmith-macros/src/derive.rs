//! `#[derive(Input)]`: describes a type to the search, and reads its values back.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Expr, Field, Fields, Path, parse_quote};

/// What the `#[input(…)]` attributes of a type or a field say.
#[derive(Default)]
struct Limits {
    range: Option<Expr>,
    filters: Vec<Expr>,
    library: Option<Path>,
}

impl Limits {
    fn new(attributes: &[Attribute], keys: &[&str]) -> syn::Result<Self> {
        let mut limits = Self::default();
        for attribute in attributes.iter().filter(|it| it.path().is_ident("input")) {
            attribute.parse_nested_meta(|meta| {
                match keys.iter().find(|key| meta.path.is_ident(key)) {
                    Some(&"range") => limits.range = Some(meta.value()?.parse()?),
                    Some(&"filter") => limits.filters.push(meta.value()?.parse()?),
                    Some(_) => limits.library = Some(meta.value()?.parse()?),
                    None => return Err(meta.error(USAGE)),
                }
                Ok(())
            })?;
        }
        Ok(limits)
    }
}

const USAGE: &str =
    "`input` takes `range` and `filter` on a field, and `filter` and `crate` on a type";

pub(crate) fn expand(mut item: DeriveInput) -> syn::Result<TokenStream> {
    let limits = Limits::new(&item.attrs, &["filter", "crate"])?;
    let library = limits.library.unwrap_or(parse_quote!(::suitesmith));
    let support = quote!(#library::in_process::__derive);

    let (mut forms, mut arms) = (Vec::new(), Vec::new());
    for (index, (constructor, fields)) in (0_u32..).zip(variants(&item)?) {
        let (mut types, mut values) = (Vec::new(), Vec::new());
        for (position, (field, member)) in fields.iter().zip(fields.members()).enumerate() {
            let (ty, value) = field_code(field, position, &support)?;
            types.push(ty);
            values.push(quote!(#member: #value));
        }
        forms.push(quote!(#support::Vec::from([#(#types),*])));
        arms.push(
            quote!(#support::Value::Variant(#index, __parts) => #constructor { #(#values),* }),
        );
    }

    for parameter in item.generics.type_params_mut() {
        (parameter.bounds).push(parse_quote!(#library::in_process::Input));
    }
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    let (name, filters) = (&item.ident, limits.filters);
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #support::Literal for #name #arguments #bounds {
            fn form(__types: &mut #support::Types) -> #support::Form {
                #support::Form::Variants(#support::Vec::from([#(#forms),*]))
            }

            fn read(__value: &#support::Value) -> #support::Option<Self> {
                let __read = match __value {
                    #(#arms,)*
                    _ => return #support::Option::None,
                };
                #support::Option::Some(__read) #(.filter(#filters))*
            }
        }
    })
}

/// The constructor and the fields of each variant. A struct has one.
fn variants(item: &DeriveInput) -> syn::Result<Vec<(TokenStream, &Fields)>> {
    let refuse = |reason: &str| Err(Error::new(item.ident.span(), reason));
    match &item.data {
        _ if item.generics.lifetimes().next().is_some() => {
            refuse("an input owns its data, so it can have no lifetime")
        }
        Data::Struct(data) => Ok(vec![(quote!(Self), &data.fields)]),
        Data::Enum(data) if data.variants.is_empty() => refuse("this enum has no values"),
        Data::Enum(data) => {
            let variants = data.variants.iter().map(|variant| {
                Limits::new(&variant.attrs, &[])?;
                let name = &variant.ident;
                Ok((quote!(Self::#name), &variant.fields))
            });
            variants.collect()
        }
        Data::Union(_) => refuse("a union cannot be an input"),
    }
}

/// The code that declares a field's type, and the code that reads its value.
fn field_code(
    field: &Field,
    position: usize,
    support: &TokenStream,
) -> syn::Result<(TokenStream, TokenStream)> {
    let Limits { range, filters, .. } = Limits::new(&field.attrs, &["range", "filter"])?;
    let (ty, part) = (&field.ty, quote!(__parts.get(#position)?));
    let (declare, read) = match range {
        Some(range) => (
            quote!(declare_within::<#ty>(&(#range))),
            quote!(<#ty as #support::Ranged>::read_within(#part, &(#range))),
        ),
        None => (
            quote_spanned!(ty.span()=> declare::<#ty>()),
            quote!(<#ty as #support::Literal>::read(#part)),
        ),
    };
    Ok((
        quote!(__types.#declare),
        quote!(#read #(.filter(#filters))*?),
    ))
}
