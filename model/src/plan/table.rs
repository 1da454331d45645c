//! Every operator of a Plan, declared once.
//!
//! A line reads `Name [MiniZinc names] mode failure (callee) (parameters) -> result;`. The
//! overloads of the lowering, the interpreter's dispatch and the emitter's calls all come from it.
//!
//! * The mode is `fixed` (no builder), `builds` (the builder comes first), `conditional` (it may
//!   also add a condition to the open Boolean context), `root` (a global constraint, which the
//!   names mean only at the root) or `graph` (a rule's `runtime::Graph` comes first).
//! * The failure is `total` (a plain result), `fails` (an `OpResult`) or `partial` (an `OpResult`
//!   that may be undefined).
//! * `[T]` is an array of any dimension. `Any` is the same element type throughout a line.
//! * `keeps` after the result says that it belongs to the arguments' enum.

/// Passes the table to the macro `$consume`.
macro_rules! operator_table {
    ($consume:ident) => {
        $consume! {
            plain {
                Nothing [] fixed total (runtime::nothing) () -> Unit;

                // Coercions.
                BoolToInt ["bool2int"] fixed total (i64::from) (Bool) -> Int;
                IntToFloat ["int2float"] fixed total (runtime::int_to_float) (Int) -> Float;
                BoolToVar [] fixed total (Bool::from) (Bool) -> VarBool;
                IntToVar [] fixed total (Int::from) (Int) -> VarInt;
                VarBoolToInt ["bool2int"] builds total (Builder::bool_to_int) (VarBool) -> VarInt;
                BoolsToInts [] fixed total (runtime::bools_to_ints) ([Bool]) -> [Int];
                IntsToFloats [] fixed total (runtime::ints_to_floats) ([Int]) -> [Float];
                BoolsToVars [] fixed total (runtime::bools_to_vars) ([Bool]) -> [VarBool];
                IntsToVars [] fixed total (runtime::ints_to_vars) ([Int]) -> [VarInt];
                VarBoolsToInts [] builds total (runtime::var_bools_to_ints) ([VarBool]) -> [VarInt];
                SetToArray ["set2array"] fixed fails (ops::set_to_array) (Set) -> [Int] keeps;
                ArrayToSet ["array2set"] fixed total (runtime::set_of) ([Int]) -> Set keeps;

                // Fixed integers.
                Add ["+"] fixed fails (ops::add) (Int, Int) -> Int;
                Sub ["-"] fixed fails (ops::sub) (Int, Int) -> Int;
                Mul ["*"] fixed fails (ops::mul) (Int, Int) -> Int;
                Div ["div"] fixed partial (ops::div) (Int, Int) -> Int;
                Mod ["mod"] fixed partial (ops::modulo) (Int, Int) -> Int;
                Pow ["^", "pow"] fixed partial (ops::pow) (Int, Int) -> Int;
                Neg ["-"] fixed fails (ops::neg) (Int) -> Int;
                Abs ["abs"] fixed fails (ops::abs) (Int) -> Int;
                Lesser ["min"] fixed total (i64::min) (Int, Int) -> Int keeps;
                Greater ["max"] fixed total (i64::max) (Int, Int) -> Int keeps;
                Sum ["sum"] fixed fails (runtime::sum) ([Int]) -> Int;
                Product ["product"] fixed fails (runtime::product) ([Int]) -> Int;
                Min ["min"] fixed partial (runtime::min) ([Int]) -> Int keeps;
                Max ["max"] fixed partial (runtime::max) ([Int]) -> Int keeps;
                Sort ["sort"] fixed total (runtime::sort) ([Int]) -> [Int] keeps;
                Eq ["="] fixed total (infix ==) (Int, Int) -> Bool;
                Ne ["!="] fixed total (infix !=) (Int, Int) -> Bool;
                Lt ["<"] fixed total (infix <) (Int, Int) -> Bool;
                Le ["<="] fixed total (infix <=) (Int, Int) -> Bool;

                // Fixed Booleans.
                Not ["not"] fixed total (prefix !) (Bool) -> Bool;
                Iff ["=", "<->"] fixed total (infix ==) (Bool, Bool) -> Bool;
                Xor ["!=", "xor"] fixed total (infix !=) (Bool, Bool) -> Bool;
                All ["forall"] fixed total (runtime::all) ([Bool]) -> Bool;
                Any ["exists"] fixed total (runtime::any) ([Bool]) -> Bool;
                Defined [] fixed partial (runtime::defined_if) (Bool) -> Unit;
                Abort ["abort"] fixed fails (runtime::abort) (String) -> Bool;
                AssertionFailed [] fixed fails (runtime::assertion_failed) (String) -> Unit;

                // Sets.
                Range [".."] fixed total (IntSet::range) (Int, Int) -> Set keeps;
                In ["in"] fixed total (runtime::is_in) (Int, Set) -> Bool;
                Subset ["subset"] fixed total (IntSet::is_subset) (Set, Set) -> Bool;
                Union ["union"] fixed total (IntSet::union) (Set, Set) -> Set keeps;
                Intersect ["intersect"] fixed total (IntSet::intersect) (Set, Set) -> Set keeps;
                Diff ["diff"] fixed total (IntSet::diff) (Set, Set) -> Set keeps;
                SymDiff ["symdiff"] fixed total (IntSet::symdiff) (Set, Set) -> Set keeps;
                UnionOfAll ["array_union"] fixed total (runtime::union_of) ([Set]) -> Set keeps;
                Card ["card"] fixed fails (ops::card) (Set) -> Int;
                SetMin ["min"] fixed partial (ops::set_min) (Set) -> Int keeps;
                SetMax ["max"] fixed partial (ops::set_max) (Set) -> Int keeps;
                SetEq ["="] fixed total (infix ==) (Set, Set) -> Bool;
                SetNe ["!="] fixed total (infix !=) (Set, Set) -> Bool;
                SetLt ["<"] fixed total (infix <) (Set, Set) -> Bool;
                SetLe ["<="] fixed total (infix <=) (Set, Set) -> Bool;

                // Floats.
                FloatAdd ["+"] fixed fails (runtime::float_add) (Float, Float) -> Float;
                FloatSub ["-"] fixed fails (runtime::float_sub) (Float, Float) -> Float;
                FloatMul ["*"] fixed fails (runtime::float_mul) (Float, Float) -> Float;
                FloatDiv ["/"] fixed partial (ops::float_div) (Float, Float) -> Float;
                FloatPow ["^", "pow"] fixed fails (runtime::float_pow) (Float, Float) -> Float;
                FloatNeg ["-"] fixed total (prefix -) (Float) -> Float;
                FloatAbs ["abs"] fixed total (f64::abs) (Float) -> Float;
                FloatLesser ["min"] fixed total (f64::min) (Float, Float) -> Float;
                FloatGreater ["max"] fixed total (f64::max) (Float, Float) -> Float;
                FloatSum ["sum"] fixed fails (runtime::float_sum) ([Float]) -> Float;
                FloatMin ["min"] fixed partial (runtime::min) ([Float]) -> Float;
                FloatMax ["max"] fixed partial (runtime::max) ([Float]) -> Float;
                Sqrt ["sqrt"] fixed fails (runtime::sqrt) (Float) -> Float;
                Exp ["exp"] fixed fails (runtime::exp) (Float) -> Float;
                Ln ["ln"] fixed fails (runtime::ln) (Float) -> Float;
                Log2 ["log2"] fixed fails (runtime::log2) (Float) -> Float;
                Log10 ["log10"] fixed fails (runtime::log10) (Float) -> Float;
                Floor ["floor"] fixed fails (ops::floor) (Float) -> Int;
                Ceil ["ceil"] fixed fails (ops::ceil) (Float) -> Int;
                Round ["round"] fixed fails (ops::round) (Float) -> Int;
                FloatEq ["="] fixed total (infix ==) (Float, Float) -> Bool;
                FloatNe ["!="] fixed total (infix !=) (Float, Float) -> Bool;
                FloatLt ["<"] fixed total (infix <) (Float, Float) -> Bool;
                FloatLe ["<="] fixed total (infix <=) (Float, Float) -> Bool;

                // Strings.
                Append ["++"] fixed total (runtime::append) (String, String) -> String;
                ConcatStrings ["concat"] fixed total (runtime::concat) ([String]) -> String;
                Join ["join"] fixed total (runtime::join) (String, [String]) -> String;
                StringLength ["string_length"] fixed total (runtime::string_length) (String) -> Int;
                StringEq ["="] fixed total (infix ==) (String, String) -> Bool;
                StringNe ["!="] fixed total (infix !=) (String, String) -> Bool;
                ShowBool [] fixed total (runtime::show_bool) (Bool) -> String;
                ShowInt [] fixed total (runtime::show_int) (Int) -> String;
                ShowFloat [] fixed total (runtime::show_float) (Float) -> String;
                ShowString [] fixed total (runtime::show_string) (String) -> String;
                ShowSet [] fixed total (runtime::show_set) (Set) -> String;
                ShowMember [] fixed total (runtime::show_member) (Int, Names) -> String;
                ShowMembers [] fixed fails (runtime::show_members) (Set, Names) -> String;
                ShowList [] fixed total (runtime::show_list) ([String]) -> String;
                Justify ["format_justify_string"] fixed total (runtime::pad) (Int, String) -> String;
                ShowDecimals ["show_float"] fixed fails (runtime::show_fixed) (Int, Int, Float) -> String;

                // Variable integers.
                VarAdd ["+"] builds total (Builder::add) (VarInt, VarInt) -> VarInt;
                VarSub ["-"] builds total (Builder::sub) (VarInt, VarInt) -> VarInt;
                VarMul ["*"] builds total (Builder::mul) (VarInt, VarInt) -> VarInt;
                VarDiv ["div"] conditional total (Builder::div) (VarInt, VarInt) -> VarInt;
                VarMod ["mod"] conditional total (Builder::modulo) (VarInt, VarInt) -> VarInt;
                VarNeg ["-"] builds total (Builder::neg) (VarInt) -> VarInt;
                VarAbs ["abs"] builds total (Builder::abs) (VarInt) -> VarInt;
                VarLesser ["min"] builds total (runtime::var_lesser) (VarInt, VarInt) -> VarInt keeps;
                VarGreater ["max"] builds total (runtime::var_greater) (VarInt, VarInt) -> VarInt keeps;
                VarSum ["sum"] builds total (runtime::var_sum) ([VarInt]) -> VarInt;
                VarProduct ["product"] builds total (runtime::var_product) ([VarInt]) -> VarInt;
                VarMin ["min"] builds partial (runtime::var_min) ([VarInt]) -> VarInt keeps;
                VarMax ["max"] builds partial (runtime::var_max) ([VarInt]) -> VarInt keeps;
                VarMinWhere [] conditional partial (runtime::var_min_where) ([VarBool], [VarInt]) -> VarInt;
                VarMaxWhere [] conditional partial (runtime::var_max_where) ([VarBool], [VarInt]) -> VarInt;
                VarIf [] builds total (Builder::if_then_else) (VarBool, VarInt, VarInt) -> VarInt;
                Element [] conditional total (runtime::element) ([Int], [VarInt]) -> VarInt;
                VarElement [] conditional total (runtime::element) ([VarInt], [VarInt]) -> VarInt;
                VarEq ["="] builds total (Builder::eq) (VarInt, VarInt) -> VarBool;
                VarNe ["!="] builds total (Builder::ne) (VarInt, VarInt) -> VarBool;
                VarLt ["<"] builds total (Builder::lt) (VarInt, VarInt) -> VarBool;
                VarLe ["<="] builds total (Builder::le) (VarInt, VarInt) -> VarBool;
                VarIn ["in"] builds total (Builder::member) (VarInt, Set) -> VarBool;

                // Variable Booleans.
                VarNot ["not"] fixed total (prefix !) (VarBool) -> VarBool;
                VarAnd ["/\\"] builds total (Builder::and) (VarBool, VarBool) -> VarBool;
                VarOr ["\\/"] builds total (Builder::or) (VarBool, VarBool) -> VarBool;
                VarImplies ["->"] builds total (Builder::implies) (VarBool, VarBool) -> VarBool;
                VarIff ["=", "<->"] builds total (Builder::iff) (VarBool, VarBool) -> VarBool;
                VarXor ["!=", "xor"] builds total (Builder::xor) (VarBool, VarBool) -> VarBool;
                VarAll ["forall"] builds total (runtime::var_all) ([VarBool]) -> VarBool;
                VarAny ["exists"] builds total (runtime::var_any) ([VarBool]) -> VarBool;
                BoolElement [] builds total (runtime::bool_element) ([Bool], [VarInt]) -> VarBool;
                VarBoolElement [] builds total (runtime::bool_element) ([VarBool], [VarInt]) -> VarBool;

                // What is known of a variable before the search.
                LowerBound ["lb"] builds total (Builder::lower_bound) (VarInt) -> Int keeps;
                UpperBound ["ub"] builds total (Builder::upper_bound) (VarInt) -> Int keeps;
                Domain ["dom"] builds total (Builder::domain) (VarInt) -> Set keeps;
                IsFixed ["is_fixed"] builds total (runtime::is_fixed) (VarInt) -> Bool;
                Fix ["fix"] builds fails (runtime::fix) (VarInt) -> Int keeps;

                // Local variables and constraints.
                NewInt [] builds partial (runtime::new_int) (Set) -> VarInt;
                NewBool [] builds total (Builder::bool_var) () -> VarBool;
                NewInts [] builds partial (runtime::new_ints) ([Set], Set) -> [VarInt];
                NewBools [] builds fails (runtime::new_bools) ([Set]) -> [VarBool];
                Require [] builds total (Builder::require) (VarBool) -> Unit;
                Assume [] conditional total (Builder::assume) (VarBool) -> Unit;
                AssumeDomain [] conditional total (Builder::assume_domain) (VarInt, Set) -> Unit;

                // Global constraints.
                AllDifferent ["all_different", "alldifferent"] root total (Builder::all_different) ([VarInt]) -> Unit;
                Cumulative ["cumulative"] root total (Builder::cumulative) ([VarInt], [VarInt], [VarInt], VarInt) -> Unit;
                Disjunctive ["disjunctive"] root total (Builder::disjunctive) ([VarInt], [VarInt]) -> Unit;
                DisjunctiveStrict ["disjunctive_strict"] root total (Builder::disjunctive_strict) ([VarInt], [VarInt]) -> Unit;
                BinPacking ["bin_packing"] root total (Builder::bin_packing) (Int, [VarInt], [Int]) -> Unit;
                BinPackingCapacity ["bin_packing_capa"] root total (Builder::bin_packing_capacity) ([Int], [VarInt], [Int]) -> Unit;
                BinPackingLoad ["bin_packing_load"] root total (Builder::bin_packing_load) ([VarInt], [VarInt], [Int]) -> Unit;
                GlobalCardinality ["global_cardinality"] root total (Builder::global_cardinality) ([VarInt], [Int], [VarInt]) -> Unit;

                // A search annotation, with MiniZinc's names for its two choices.
                Branch [] builds total (runtime::branch) ([VarInt], String, String) -> Unit;

                // What a rule reads of the search.
                ObserveFixed [] builds total (Builder::observe_fixed) (VarInt) -> VarBool;
                ObserveValue [] conditional total (Builder::observe_value) (VarInt) -> VarInt;
                ObserveBoolFixed [] builds total (Builder::observe_bool_fixed) (VarBool) -> VarBool;
                ObserveBoolValue [] conditional total (Builder::observe_bool_value) (VarBool) -> VarBool;
                ObserveMin [] builds total (Builder::observe_min) (VarInt) -> VarInt;
                ObserveMax [] builds total (Builder::observe_max) (VarInt) -> VarInt;
                SharesConstraint [] graph total (Graph::shares_constraint) (VarInt, VarInt, Int) -> Bool;
                SharingIndices [] graph total (Graph::sharing_indices) (VarInt, [VarInt], Int, Int) -> Set;
                SharingBoolIndices [] graph total (Graph::sharing_indices) (VarInt, [VarBool], Int, Int) -> Set;
            }
            generic {
                Length ["length"] fixed total (runtime::length) ([Any]) -> Int;
                // Dimensions count from 0.
                IndexSet [] fixed total (runtime::index_set) ([Any], Int) -> Set;
                Flatten [] fixed total (Array::flatten) ([Any]) -> [Any];
                Reshape [] fixed fails (runtime::reshape) ([Any], [Set]) -> [Any];
                // The elements whose indices lie in the sets, in one dimension.
                Slice [] fixed partial (runtime::slice) ([Any], [Set]) -> [Any];
                Concat [] fixed total (ops::concat) ([Any], [Any]) -> [Any];
                CheckIndexSet [] fixed fails (runtime::check_index_set) ([Any], Int, Set) -> Unit;
            }
        }
    };
}

pub(crate) use operator_table;
