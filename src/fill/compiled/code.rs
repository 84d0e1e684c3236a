//! Builds one function with Cranelift, and owns its machine code.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlags, Signature, StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// The most options that are written out in one function. More would take seconds to compile.
const MOST_OPTIONS: usize = 2048;

/// A function from an address to a number. It may hold the addresses of what lives for `'a`.
pub(super) struct Code<'a> {
    module: ManuallyDrop<JITModule>,
    pub(super) entry: unsafe extern "C" fn(*mut u8) -> u64,
    /// The code reads these.
    _lists: Vec<Box<[i64]>>,
    _borrowed: PhantomData<&'a ()>,
}

// SAFETY: the module only owns the pages of the code, which any thread may run or free.
unsafe impl Send for Code<'_> {}
// SAFETY: the module is not touched between compiling and dropping, and the code is read-only.
unsafe impl Sync for Code<'_> {}

impl Code<'_> {
    /// The function that `emit` writes, which ends every block that it begins. `None` if it is too
    /// large, if the processor is not supported or if the system refuses to run new code.
    pub(super) fn new(emit: impl FnOnce(&mut Emitter<'_>)) -> Option<Self> {
        let is_supported = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
            && cfg!(all(target_endian = "little", target_pointer_width = "64"));
        let mut flags = settings::builder();
        flags.set("opt_level", "speed").ok().filter(|()| is_supported)?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        let convention = module.isa().default_call_conv();
        context.func.signature = signature(convention, 1);
        let mut emitter =
            Emitter::new(FunctionBuilder::new(&mut context.func, &mut scratch), convention);
        emit(&mut emitter);
        if emitter.is_too_large() {
            return None;
        }
        let Emitter { mut builder, lists, .. } = emitter;
        builder.seal_all_blocks();
        builder.finalize();
        let function = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(function, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}\n{}", context.func);
        defined.ok().and_then(|()| module.finalize_definitions().ok())?;
        // SAFETY: the function was compiled with this signature and the platform's convention.
        let entry = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut u8) -> u64>(
                module.get_finalized_function(function),
            )
        };
        let module = ManuallyDrop::new(module);
        Some(Self { module, entry, _lists: lists, _borrowed: PhantomData })
    }
}

impl Drop for Code<'_> {
    fn drop(&mut self) {
        // SAFETY: the module is taken only here, and `entry` is called only through a borrow.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() }
    }
}

/// All arguments, and the result, have 64 bits.
fn signature(convention: CallConv, arguments: usize) -> Signature {
    let word = AbiParam::new(I64);
    Signature { params: vec![word; arguments], returns: vec![word], call_conv: convention }
}

/// The function that is being written.
pub(super) struct Emitter<'f> {
    builder: FunctionBuilder<'f>,
    convention: CallConv,
    /// The function's argument.
    pub(super) frame: Value,
    /// Where the code goes if it meets a fault, or anything else that it leaves to the interpreter.
    pub(super) give_up: Block,
    /// How many values the loops have taken.
    pub(super) steps: Variable,
    pub(super) counts_steps: bool,
    /// How many options have been written out.
    pub(super) options: usize,
    lists: Vec<Box<[i64]>>,
}

impl<'f> Deref for Emitter<'f> {
    type Target = FunctionBuilder<'f>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl DerefMut for Emitter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl<'f> Emitter<'f> {
    fn new(mut builder: FunctionBuilder<'f>, convention: CallConv) -> Self {
        let (entry, give_up) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.set_cold_block(give_up);
        let (frame, steps) = (builder.block_params(entry)[0], builder.declare_var(I64));
        let zero = builder.ins().iconst(I64, 0);
        builder.def_var(steps, zero);
        let lists = Vec::new();
        Self { builder, convention, frame, give_up, steps, counts_steps: false, options: 0, lists }
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.options > MOST_OPTIONS
    }

    pub(super) fn word(&mut self, number: i64) -> Value {
        self.ins().iconst(I64, number)
    }

    pub(super) fn address<T>(&mut self, pointer: *const T) -> Value {
        self.word(pointer.expose_provenance() as i64)
    }

    /// The address of `list`, which lives as long as the code.
    pub(super) fn keep(&mut self, list: Vec<i64>) -> Value {
        self.lists.push(list.into());
        self.address(self.lists[self.lists.len() - 1].as_ptr())
    }

    pub(super) fn variable(&mut self, first: Value) -> Variable {
        let variable = self.declare_var(I64);
        self.def_var(variable, first);
        variable
    }

    /// The word that lies `offset` bytes after `address`.
    pub(super) fn load(&mut self, address: Value, offset: usize) -> Value {
        self.ins().load(I64, MemFlags::trusted(), address, offset as i32)
    }

    pub(super) fn store(&mut self, word: Value, address: Value, offset: usize) {
        self.ins().store(MemFlags::trusted(), word, address, offset as i32);
    }

    /// The address of the entry at `index` of an array whose entries take `bytes` each.
    pub(super) fn entry(&mut self, array: Value, index: Value, bytes: u32) -> Value {
        let offset = self.ins().ishl_imm(index, i64::from(bytes.ilog2()));
        self.ins().iadd(array, offset)
    }

    /// The address of a copy of `words` on the stack, with room for one word at least.
    pub(super) fn on_stack(&mut self, words: impl ExactSizeIterator<Item = Value>) -> Value {
        let bytes = 8 * words.len().max(1) as u32;
        let slot =
            self.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3));
        for (index, word) in words.enumerate() {
            self.ins().stack_store(word, slot, 8 * index as i32);
        }
        self.ins().stack_addr(I64, slot, 0)
    }

    /// Calls an `extern "C"` function.
    pub(super) fn call(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let signature = signature(self.convention, arguments.len());
        let (signature, function) = (self.import_signature(signature), self.address(function));
        let call = self.ins().call_indirect(signature, function, arguments);
        self.inst_results(call)[0]
    }

    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.create_block();
        self.set_cold_block(block);
        block
    }

    /// Ends the block in hand, and goes on in `block`.
    pub(super) fn enter(&mut self, block: Block) {
        self.jump_and_begin(block, block);
    }

    /// Ends the block in hand with a jump to `target`, and begins `block`.
    pub(super) fn jump_and_begin(&mut self, target: Block, block: Block) {
        self.ins().jump(target, &[]);
        self.switch_to_block(block);
    }

    /// Goes to `target` if `condition` is not 0, and otherwise goes on.
    pub(super) fn leave_if(&mut self, condition: Value, target: Block) {
        let next = self.create_block();
        self.ins().brif(condition, target, &[], next, &[]);
        self.switch_to_block(next);
    }
}
