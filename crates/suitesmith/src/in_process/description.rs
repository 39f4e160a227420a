use suitesmith_core::Constant;
use suitesmith_core::sites::SiteTable;

pub(super) struct Description {
    pub base: u64,
    pub table: SiteTable,
    pub constants: Vec<Constant>,
    pub examples: Vec<Constant>,
}
