use super::Access;
use crate::api::{Api, Form, OperationId, TypeId};

/// Beyond this many nested calls, a value counts as impossible to make.
pub(super) const UNREACHABLE: u32 = 12;
const DEFAULT_NESTING: u32 = 3;

/// An API indexed by what can be made, and how.
#[derive(Debug, Clone)]
pub(super) struct Catalogue {
    pub api: Api,
    /// For each type, the nesting of its flattest literal.
    heights: Vec<u32>,
    /// For each type, whether its literals lack some of its values.
    hidden: Vec<bool>,
    /// For each type, the nesting of the fewest calls that make an argument for it.
    depths: Vec<u32>,
    /// For each type, the operations whose result can be passed for it, and their depths.
    producers: Vec<Vec<(OperationId, u32)>>,
    /// For each type, the operations to which a variable of it can be passed, and where.
    consumers: Vec<Vec<(OperationId, usize)>>,
    pub targets: Vec<OperationId>,
    /// How deep a literal may nest before only the flattest parts are drawn.
    pub nesting: u32,
}

impl Catalogue {
    pub fn new(api: Api) -> Self {
        let count = api.types().len();
        let mut catalogue = Self {
            heights: vec![UNREACHABLE; count],
            hidden: vec![false; count],
            depths: vec![UNREACHABLE; count],
            producers: vec![Vec::new(); count],
            consumers: vec![Vec::new(); count],
            targets: Vec::new(),
            nesting: DEFAULT_NESTING,
            api,
        };
        // For each type, those that a variable of it can be passed for.
        let ids = || 0..count as TypeId;
        let passes: Vec<Vec<TypeId>> = ids()
            .map(|have| {
                let fits = |want: &TypeId| Access::between(&catalogue.api, have, *want).is_some();
                ids().filter(fits).collect()
            })
            .collect();
        catalogue.settle(&passes);
        catalogue.index(&passes);
        catalogue.find_hidden_values();
        catalogue
    }

    fn settle(&mut self, passes: &[Vec<TypeId>]) {
        for _ in 0..UNREACHABLE {
            for (id, ty) in self
                .api
                .types()
                .iter()
                .enumerate()
                .filter(|(_, ty)| ty.literal)
            {
                self.heights[id] = match &ty.form {
                    Form::Opaque => UNREACHABLE,
                    Form::Sequence {
                        element,
                        length: Some(1..),
                    } => self.height_of(&[*element]),
                    Form::Variants(variants) => {
                        let heights = variants.iter().map(|fields| self.height_of(fields));
                        heights.min().unwrap_or(UNREACHABLE)
                    }
                    _ => 0,
                };
            }
        }
        for (have, wants) in (0..).zip(passes) {
            if self.has_literals(have) {
                wants
                    .iter()
                    .for_each(|want| self.depths[*want as usize] = 0);
            }
        }
        for _ in 0..UNREACHABLE {
            for (id, operation) in (0..).zip(self.api.operations()) {
                let depth = self.depth_of(id);
                for want in operation
                    .result
                    .iter()
                    .flat_map(|have| &passes[*have as usize])
                {
                    let least = &mut self.depths[*want as usize];
                    *least = depth.min(*least);
                }
            }
        }
    }

    fn index(&mut self, passes: &[Vec<TypeId>]) {
        let mut takers = vec![Vec::new(); passes.len()];
        for (id, operation) in (0..).zip(self.api.operations()) {
            let depth = self.depth_of(id);
            if depth >= UNREACHABLE {
                continue;
            }
            if operation.target {
                self.targets.push(id);
            }
            for want in operation
                .result
                .iter()
                .flat_map(|have| &passes[*have as usize])
            {
                self.producers[*want as usize].push((id, depth));
            }
            for (position, parameter) in operation.parameters.iter().enumerate() {
                takers[parameter.ty as usize].push((id, position));
            }
        }
        self.producers
            .iter_mut()
            .for_each(|list| list.sort_by_key(|(_, depth)| *depth));
        for (consumers, wants) in self.consumers.iter_mut().zip(passes) {
            consumers.extend(wants.iter().flat_map(|want| &takers[*want as usize]));
        }
    }

    fn find_hidden_values(&mut self) {
        for _ in 0..UNREACHABLE {
            for (id, ty) in self.api.types().iter().enumerate() {
                let is_hidden =
                    |part: TypeId| !self.has_literals(part) || self.has_hidden_values(part);
                self.hidden[id] = ty.partial || ty.form.parts().into_iter().any(is_hidden);
            }
        }
    }

    /// The nesting of the flattest literal with these fields.
    pub fn height_of(&self, fields: &[TypeId]) -> u32 {
        let heights = fields.iter().map(|field| self.heights[*field as usize] + 1);
        heights.max().unwrap_or(0).min(UNREACHABLE)
    }

    pub fn has_literals(&self, ty: TypeId) -> bool {
        self.heights[ty as usize] < UNREACHABLE
    }

    /// Whether literals give only some of the type's values, as `None` does for `Option<File>`.
    pub fn has_hidden_values(&self, ty: TypeId) -> bool {
        self.hidden[ty as usize]
    }

    pub fn can_supply(&self, ty: TypeId) -> bool {
        self.depths[ty as usize] < UNREACHABLE - 1
    }

    /// The operations that make an argument for `ty` within `depth` calls, or else in the fewest.
    pub fn producers(&self, ty: TypeId, depth: u32) -> &[(OperationId, u32)] {
        let all = &self.producers[ty as usize];
        let limit = depth.max(all.first().map_or(0, |(_, least)| *least));
        &all[..all.partition_point(|(_, depth)| *depth <= limit)]
    }

    pub fn consumers(&self, ty: TypeId) -> &[(OperationId, usize)] {
        &self.consumers[ty as usize]
    }

    fn depth_of(&self, operation: OperationId) -> u32 {
        if self.api.operation(operation).check {
            return UNREACHABLE;
        }
        let parameters = self.api.operation(operation).parameters.iter();
        let deepest = parameters
            .map(|parameter| self.depths[parameter.ty as usize])
            .max();
        (deepest.unwrap_or(0) + 1).min(UNREACHABLE)
    }
}
