//! Calls: which overload is meant, and what it returns.

use super::value::{Bindings, Fit, Value};
use super::{Evaluator, extensions, library};
use crate::code::FileId;
use crate::code::symbols::Place;
use crate::lang::references::{List, Name, Term, TermId};
use crate::lang::{EntityKind, Family};

/// The declarations that one use of a name is of.
pub(super) struct Chosen {
    pub places: Vec<Place>,
    pub is_certain: bool,
}

/// A function's parameters and result, with its type parameters filled in as far as is known.
pub(super) struct Signature<'a> {
    pub file: FileId,
    pub parameters: Vec<Value<'a>>,
    required: usize,
    is_variadic: bool,
    pub result: TermId,
    bindings: Bindings<'a>,
}

/// An overload that a call could be of.
struct Candidate<'a> {
    place: Place,
    fits: Vec<Fit>,
    parameters: Vec<Value<'a>>,
}

impl<'a> Evaluator<'a> {
    /// Which of `places`, that share a name, a use with these `arguments` is of. A call of a class
    /// is one of its constructor too.
    pub(super) fn choose(
        &mut self,
        places: &[Place],
        bindings: &Bindings<'a>,
        arguments: Option<(FileId, List)>,
    ) -> Chosen {
        if arguments.is_some() && self.kind(places[0]).is_type() {
            let constructors = self.constructors(places[0]);
            let Chosen { places: constructors, is_certain } =
                self.overload(&constructors, bindings, arguments);
            // The class is certain either way, and a guess among its constructors adds nothing.
            let constructors = constructors.into_iter().filter(|_| is_certain);
            return Chosen {
                places: places.iter().copied().chain(constructors).collect(),
                is_certain: true,
            };
        }
        self.overload(places, bindings, arguments)
    }

    /// The constructors that a call of `class` may run: its own, or else those that it inherits.
    pub fn constructors(&mut self, class: Place) -> Vec<Place> {
        let own = self.symbols.lookup().constructors(class);
        if !own.is_empty() || !self.family(class.file).is_some_and(Family::inherits_constructors) {
            return own;
        }
        let bases = self.lineage(class, &[]).classes;
        let mut theirs = bases.iter().map(|(base, _)| self.symbols.lookup().constructors(*base));
        theirs.find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn overload(
        &mut self,
        places: &[Place],
        bindings: &Bindings<'a>,
        arguments: Option<(FileId, List)>,
    ) -> Chosen {
        if places.first().is_some_and(|place| self.family(place.file) == Some(Family::C)) {
            return self.c_overload(places, arguments);
        }
        let has_overloads = (places.len() > 1
            || places.first().is_some_and(|&it| self.has_unseen_overloads(it, bindings)))
            && self.family(places[0].file).is_some_and(Family::has_overloads)
            && places.iter().all(|&place| !self.kind(place).has_members());
        let Some((file, arguments)) = arguments.filter(|_| has_overloads) else {
            let owner = |place| self.symbols.declaration(place).owner;
            let nearest = places.iter().filter(|&&it| owner(it) == owner(places[0])).copied();
            let places: Vec<_> = nearest.collect();
            return Chosen { is_certain: !has_overloads || places.len() == 1, places };
        };
        let (call, receiver) = ((file, arguments), extensions::given_receiver(bindings));
        let arguments: Vec<_> =
            self.values(file, arguments).iter().map(|it| self.argument(it.clone())).collect();
        let mut has_member = false;
        let mut fitting = Vec::<Candidate<'a>>::new();
        for &place in places {
            let function = self.definition(place).with(bindings);
            let Some(mut signature) = self.signature(&function) else { continue };
            let mut uses_defaults = false;
            if self.has_labels(&function) {
                let Some(arranged) = self.arranged(&function, signature.is_variadic, call) else {
                    continue;
                };
                (signature.parameters, signature.required, uses_defaults) =
                    (arranged.parameters, 0, arranged.uses_defaults);
            }
            let Some(mut fits) = self.fits(&signature, &arguments) else { continue };
            if let Some(last) = fits.last_mut().filter(|_| uses_defaults) {
                *last = Fit::Subtype.min(*last);
            }
            // A member comes before any extension, whose receiver is one more argument.
            match receiver.and_then(|given| Some((self.receiver_of(place)?, given))) {
                Some(_) if has_member => continue,
                Some((wanted, given)) => {
                    fits.insert(0, self.fit(&wanted, given));
                    signature.parameters.insert(0, wanted);
                }
                None => has_member = true,
            }
            // An override hides what it overrides, and comes before it.
            let is_hidden = fitting.iter().any(|other| {
                !self.have_one_owner(other.place, place)
                    && library::are_alike(&other.parameters, &signature.parameters)
            });
            if !is_hidden {
                fitting.push(Candidate { place, fits, parameters: signature.parameters });
            }
        }
        let is_best = |own: &&Candidate<'a>| !fitting.iter().any(|other| self.beats(other, own));
        match Vec::from_iter(fitting.iter().filter(is_best).map(|it| it.place)) {
            best if best.is_empty() => Chosen { places: places.to_vec(), is_certain: false },
            best => Chosen {
                is_certain: best[1..].iter().all(|&it| self.are_twins(best[0], it)),
                places: best,
            },
        }
    }

    /// Whether a call may be of a namesake that has no entity: a library's, or a primary constructor.
    fn has_unseen_overloads(&mut self, place: Place, bindings: &Bindings<'a>) -> bool {
        let function = self.definition(place);
        matches!(function, Value::Function { .. })
            && (extensions::given_receiver(bindings).is_some()
                || self.family(place.file) == Some(Family::Swift)
                || self.symbols.name_of(place) == Name::of("constructor"))
    }

    /// A class may have the name of its base, in another package or inside another class.
    fn have_one_owner(&self, one: Place, other: Place) -> bool {
        let owner = |place| {
            let it = self.symbols.declaration(place);
            it.owner.map(|owner| (owner, it.outer, self.symbols.package_of(place)))
        };
        owner(one) == owner(other)
    }

    /// Whether two functions are one, as an `expect` function and its `actual` ones are.
    fn are_twins(&mut self, one: Place, other: Place) -> bool {
        let receivers = [one, other].map(|it| Vec::from_iter(self.receiver_of(it)));
        one.file != other.file
            && self.have_one_owner(one, other)
            && self.family(one.file) == Some(Family::Jvm)
            && library::are_alike(&receivers[0], &receivers[1])
            && self.has_same_parameters(one, other)
    }

    /// Whether the arguments suit `one` at least as well as `other`, and one of them better.
    fn beats(&mut self, one: &Candidate<'a>, other: &Candidate<'a>) -> bool {
        let mut is_better = false;
        for (position, (&ours, &theirs)) in one.fits.iter().zip(&other.fits).enumerate() {
            // What may merely fit is no proof that a parameter which takes anything is not meant.
            if ours < theirs || ours == Fit::Maybe && theirs != Fit::Maybe {
                return false;
            }
            // Of two parameters that both take an argument, the narrower is meant.
            let both = one.parameters.get(position).zip(other.parameters.get(position));
            let is_narrower =
                |this: &mut Self, narrow, wide| this.fit(wide, narrow) == Fit::Subtype;
            match both.filter(|_| ours == Fit::Subtype && theirs == Fit::Subtype) {
                Some((ours, theirs)) if is_narrower(self, theirs, ours) => return false,
                Some((ours, theirs)) => is_better |= is_narrower(self, ours, theirs),
                None => is_better |= ours > theirs,
            }
        }
        is_better
    }

    /// Whether one method could override the other, where a language has overloads.
    pub fn has_same_parameters(&mut self, one: Place, other: Place) -> bool {
        if self.is_static(one) != self.is_static(other) {
            return false;
        }
        let has_overloads = self.family(one.file).is_some_and(Family::has_overloads);
        let functions = [one, other].map(|place| self.definition(place));
        if !self.has_same_labels(&functions[0], &functions[1]) {
            return false;
        }
        let [one, other] = functions.map(|it| self.signature(&it).filter(|_| has_overloads));
        one.zip(other)
            .is_none_or(|(one, other)| library::are_alike(&one.parameters, &other.parameters))
    }

    /// How each argument fits, and last whether no variadic parameter was needed. `None` if the
    /// call can't be of this function.
    fn fits(&mut self, signature: &Signature<'a>, arguments: &[Value<'a>]) -> Option<Vec<Fit>> {
        let Signature { parameters, required, is_variadic, .. } = signature;
        if arguments.len() < *required || arguments.len() > parameters.len() && !is_variadic {
            return None;
        }
        let mut fits = Vec::new();
        // An array in the place of the variadic parameter is that parameter, as it is declared.
        let is_array =
            |it: &Value<'a>| matches!(it, Value::Foreign { name, .. } if *name == Name::of("[]"));
        let is_whole = *is_variadic
            && arguments.len() == parameters.len()
            && arguments.last().zip(parameters.last()).is_some_and(|(argument, parameter)| {
                is_array(argument)
                    && library::are_alike(
                        &[library::element(argument.clone())],
                        std::slice::from_ref(parameter),
                    )
            });
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = parameters.get(position).or(parameters.last())?;
            let is_rest = *is_variadic && position + 1 >= parameters.len();
            let fit = self.fit(parameter, argument);
            // An array may stand for all the variadic arguments.
            let as_array = || library::element(argument.clone());
            fits.push(if is_rest && is_whole {
                Fit::Exact
            } else if fit == Fit::Never && is_rest {
                self.fit(parameter, &as_array())
            } else {
                fit
            });
        }
        fits.push(if *is_variadic && !is_whole { Fit::Any } else { Fit::Exact });
        (!fits.contains(&Fit::Never)).then_some(fits)
    }

    pub(super) fn fit(&mut self, parameter: &Value<'a>, argument: &Value<'a>) -> Fit {
        match (parameter, argument) {
            (Value::Parameter { bound, .. }, _) if bound.is_known() => {
                self.fit(bound, argument).min(Fit::Subtype)
            }
            (Value::Parameter { .. }, _) => Fit::Any,
            (Value::Foreign { name, .. }, _) if library::takes_anything(*name) => Fit::Any,
            (_, Value::Parameter { bound, .. }) if !bound.is_known() => Fit::Never,
            (_, Value::Parameter { bound, .. }) => self.fit(parameter, bound),
            (Value::Instance { class: wanted, .. }, Value::Instance { class, .. }) => {
                let (lineage, parts) = (self.lineage(*class, &[]), self.parts(*wanted));
                match lineage.classes.iter().position(|(it, _)| parts.contains(it)) {
                    Some(0) => Fit::Exact,
                    Some(_) => Fit::Subtype,
                    None if self.may_conform_to(*wanted) => Fit::Maybe,
                    None if lineage.others.iter().all(Value::is_known) => Fit::Never,
                    None => Fit::Maybe,
                }
            }
            (Value::Foreign { .. }, Value::Instance { class, .. }) => {
                let bases = self.lineage(*class, &[]).others;
                let best = bases.iter().map(|base| self.fit(parameter, base)).max();
                best.map_or(Fit::Never, |fit| fit.min(Fit::Subtype))
            }
            (Value::Instance { class, .. }, Value::Foreign { .. })
                if self.may_conform_to(*class) =>
            {
                Fit::Maybe
            }
            (Value::Function { .. }, Value::Instance { .. } | Value::Foreign { .. })
                if !library::is_function(argument) =>
            {
                Fit::Never
            }
            (Value::Instance { class, .. }, Value::Function { .. })
                if self.kind(*class) != EntityKind::Interface
                    || self.family(class.file) == Some(Family::CSharp) =>
            {
                Fit::Never
            }
            (Value::Foreign { .. }, &Value::Function { file, .. })
                if self.family(file) == Some(Family::CSharp) =>
            {
                library::delegate_fit(parameter, self.parameters(argument).len())
            }
            (Value::Instance { .. }, Value::Foreign { .. }) => Fit::Never,
            (Value::Foreign { name: wanted, .. }, Value::Foreign { name, .. }) => {
                library::fit(*wanted, *name)
            }
            (Value::Foreign { name, .. }, Value::Nothing | Value::Function { .. })
                if library::is_primitive(*name) =>
            {
                Fit::Never
            }
            // The most specific parameter takes a null.
            (_, Value::Nothing | Value::Function { .. }) => Fit::Subtype,
            _ => Fit::Maybe,
        }
    }

    /// What is passed for an argument: what a constant holds, but a type parameter as it is.
    fn argument(&mut self, value: Value<'a>) -> Value<'a> {
        if matches!(value, Value::Parameter { .. }) { value } else { self.operand(value) }
    }

    /// What a call of `callee` gives.
    pub(super) fn call(&mut self, callee: Value<'a>, file: FileId, arguments: List) -> Value<'a> {
        if self.is_python(file)
            && let Some(result) = self.python_call(&callee, file, arguments)
        {
            return result;
        }
        match callee {
            Value::Declared { places, .. }
                if self.kind(places[0]).has_members()
                    && self.kind(places[0]) != EntityKind::Component =>
            {
                self.instance(
                    Value::Declared { places, bindings: Bindings::default() },
                    &Default::default(),
                )
            }
            Value::Declared { places, bindings } => {
                let chosen = self.overload(&places, &bindings, Some((file, arguments)));
                let results = chosen.places.iter().map(|&place| {
                    let defined = self.definition(place).with(&bindings);
                    self.nested(|this| {
                        this.each(defined, |this, it| this.call(it, file, arguments))
                    })
                });
                let results: Vec<_> = results.flatten().collect();
                // Overloads that are one function, as TypeScript's are, mostly give the same type.
                if chosen.is_certain {
                    results.into_iter().find(Value::is_known).unwrap_or(Value::Unknown)
                } else {
                    Value::any_of(results)
                }
            }
            Value::Function { .. } => self.result(&callee, file, arguments),
            _ if self.is_go(file) => self.go_call(callee, file, arguments),
            Value::ForeignMember { of, name } if self.family(file) == Some(Family::Ruby) => {
                super::ruby::result(&of, name)
            }
            Value::ForeignMember { of, name } => library::result(&of, name),
            Value::Outside { name, .. }
                if name.is_capitalized() && self.family(file).is_some_and(Family::calls_types) =>
            {
                Value::Foreign { name, arguments: Default::default() }
            }
            Value::Instance { .. } | Value::Record { .. } | Value::Module(_)
                if self.is_script(file) =>
            {
                let function = self.script_callee(file, callee);
                let call = |this: &mut Self, it| this.call(it, file, arguments);
                self.nested(|this| this.each(function, call)).unwrap_or(Value::Unknown)
            }
            // A record's component, which Java reads by a call.
            Value::Instance { .. } | Value::Foreign { .. }
                if self.family(file) == Some(Family::Jvm) =>
            {
                callee
            }
            _ => Value::Unknown,
        }
    }

    fn result(&mut self, function: &Value<'a>, file: FileId, arguments: List) -> Value<'a> {
        let Some(signature) = self.signature(function) else { return Value::Unknown };
        let result = self.value(signature.file, signature.result).with(&signature.bindings);
        if !result.has_parameter() {
            return if result == Value::Nothing { Value::Unknown } else { result };
        }
        let mut inferred = Vec::<(Name, Value<'a>)>::new();
        for (parameter, argument) in
            signature.parameters.iter().zip(self.values(file, arguments).iter())
        {
            parameter.infer(&self.argument(argument.clone()), &mut inferred);
        }
        match result.with(&inferred) {
            // The caller chooses it, by a means that was not followed.
            Value::Parameter { bound, .. } => (*bound).clone(),
            result => result,
        }
    }

    /// The type of one parameter of a callback, as the function that takes the callback states it.
    pub(super) fn callback_parameter(
        &mut self,
        file: FileId,
        callee: Value<'a>,
        argument: usize,
        parameter: usize,
    ) -> Value<'a> {
        let callee = self.operand(callee);
        if let Value::ForeignMember { of, name } = &callee {
            return library::callback_parameter(of, *name, parameter);
        }
        let mut given = Vec::new();
        for function in self.functions(file, callee) {
            let Some(callback) = self.parameter_at(&function, argument) else { continue };
            let callback = if self.is_rust(file) { self.callable(callback) } else { callback };
            for callback in self.functions(file, callback) {
                given.extend(match callback {
                    Value::Foreign { .. } => library::functional_parameter(&callback, parameter),
                    _ => self.parameter_at(&callback, parameter),
                });
            }
        }
        given.retain(|it| !matches!(it, Value::Parameter { .. }));
        // Overloads mostly hand over one class, and differ only in its type arguments.
        given.dedup_by(|a, b| {
            matches!((a, b), (Value::Instance { class: a, .. }, Value::Instance { class: b, .. }) if a == b)
        });
        if given.is_empty() { Value::Unknown } else { Value::any_of(given) }
    }

    /// The functions that a call of `callee` may run. What is no function is kept as it is.
    fn functions(&mut self, file: FileId, callee: Value<'a>) -> Vec<Value<'a>> {
        let callee = if self.is_script(file) { self.operand(callee) } else { callee };
        let functions = self.each(callee, |this, callee| match callee {
            Value::Declared { places, bindings } if !this.kind(places[0]).has_members() => {
                this.definition(places[0]).with(&bindings)
            }
            Value::Instance { .. } if this.is_script(file) => this.script_callee(file, callee),
            other => other,
        });
        functions.alternatives().to_vec()
    }

    fn parameter_at(&mut self, function: &Value<'a>, position: usize) -> Option<Value<'a>> {
        let Signature { parameters, is_variadic, .. } = self.signature(function)?;
        parameters.get(position).or(parameters.last().filter(|_| is_variadic)).cloned()
    }

    pub(super) fn signature(&mut self, function: &Value<'a>) -> Option<Signature<'a>> {
        let &Value::Function { file, term, ref bindings } = function else { return None };
        let Term::Function { parameters: all, required, is_variadic, result } =
            self.contents(file).references.term(term)
        else {
            return None;
        };
        let parameters: Vec<_> = self.parameters(function).into_iter().map(|it| it.value).collect();
        let filled = self.contents(file).references.list(all).len() - parameters.len();
        Some(Signature {
            file,
            parameters,
            required: usize::from(required).saturating_sub(filled),
            is_variadic,
            result,
            bindings: bindings.clone(),
        })
    }
}
