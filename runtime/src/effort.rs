//! The price list of work: about how many instructions each piece of a search, a thought or a turn takes.
//!
//! Work is counted by these and never timed, so a budget ends at the same place on every machine. A price bears on when a
//! plan comes and how long it is improved, never on whether it is right. The benchmark `units` shows how well they fit.
//!
//! Each line is one charge. `DRAW = 300, DRAW_PER_STEP = 130` says that to draw ten steps costs 1,600. A fill or a copy has no
//! price here, and is charged as a share of its length.

macro_rules! prices {
    ($($(#[$doc:meta])* $part:ident { $($ty:ty: $($name:ident = $price:literal),+;)* })*) => {$(
        $(#[$doc])*
        pub(crate) mod $part {
            $($(pub const $name: $ty = $price;)+)*
        }
    )*};
}

prices! {
    /// Carrying out a plan, besides its expressions.
    replay {
        u64: STEP = 300;
        u64: SIBLING = 175;
        u64: SIMULATED_STEP = 350;
    }

    /// Expressions, and what the game is asked.
    engine {
        u64: NODE = 60;
        u64: QUESTION = 280, RESTRICTION = 100;
        u64: WINDOW = 150;
        u64: QUOTE = 120, DETOUR = 150;
    }

    /// Operators as instructions on words.
    decoder {
        u64: DECODE = 300, DECODE_PER_PART = 150;
        u64: CONDITION = 100;
        u64: APPLY_IN_ENGINE = 200;
        u64: STORE = 100;
    }

    /// Handing out turns, and finding operators.
    portfolio {
        usize: STEP = 260;
        usize: KEY = 30, KEYED_OPERATOR = 50;
        usize: UNKEYED_OPERATOR = 50, KEY_WORD = 25;
        usize: ACHIEVER = 60;
        usize: PASS_OPERATOR = 60, FIND_BAR = 130;
    }

    /// Plans that are one step, or one walk and a step.
    short_plans {
        usize: TRY_STEP = 500;
        usize: COMPARE_COST = 40;
        usize: PLACE = 100, PLACE_PER_SPOT = 30;
    }

    /// Stocks, recipes and the search over folded steps.
    folded {
        usize: BEGIN = 600;
        usize: PLACE = 60;
        usize: MOVE = 280;
        usize: EDGE = 100;
        usize: WRITER = 60, FIND_STORE = 400;
        usize: RECIPE = 400;
        usize: NODE = 80;
        usize: NEED = 100;
        usize: TERM = 20;
        usize: FINISH = 40;
        usize: SETTLE = 100, RELAX = 15;
        usize: CHECK = 60, TAKE = 50;
        usize: SORT = 200;
        usize: PRICE = 35, PRICE_PER_ENTRY = 18;
        usize: DOOR = 50, TOLL = 35;
        usize: BILL = 600, BILL_PER_STOCK = 12;
        usize: TOP_UP = 200, TOP_UP_PER_PRODUCER = 60, APPRAISE_PER_NEED = 60;
        usize: BOOK = 180, BOOK_PER_ENTRY = 35;
        usize: VISIT = 180, VISIT_PER_PLACE = 5, LINK = 10;
        usize: CHOOSE = 500;
        usize: FILTER = 45, CONSIDER = 180, COMPARE = 12;
        usize: BRANCH = 350, USE = 120, REGISTER = 550;
    }

    /// h_add.
    additive {
        usize: READY_RULE = 160;
        usize: HUB = 20;
        usize: LATE_HUB = 15;
        usize: HOP = 60;
        usize: HOP_WITH_HEADS = 50;
        usize: PRICED_HOP = 70;
        usize: DEAREST_PER_CONE_FACT = 6;
        usize: DEAREST_PER_FACT = 2;
        usize: MERIT = 120;
        usize: GIVE = 130, GIVE_PER_HEAD = 30;
        usize: YIELD = 170, YIELD_PER_THRESHOLD = 70;
        usize: QUANTITY = 55;
        usize: CHANGED_FACT = 80, CHANGED_FACT_PER_RULE = 25;
        usize: PREPARE = 1200, PREPARE_PER_RULE = 2, PREPARE_PER_TRUE_FACT = 18;
        usize: RESTART = 300;
        usize: PRICE = 200;
        usize: ARRIVAL = 120;
        usize: PREPARE_PER_QUANTITY = 12;
        usize: READ_NUMBER = 25;
        usize: MEASURE_YIELD = 400;
        usize: VISIT = 22, VISITS_PER_COST = 5;
    }

    /// The rules that bear on one goal.
    cone {
        usize: PREPARE = 600;
        usize: BEGIN = 300, BEGIN_PER_FACT = 6;
        usize: OPEN_FACT = 70;
        usize: PASS_RULE = 20;
        usize: FIND_BAR = 30, FIND_BAR_PER_NEED = 30;
        usize: ADD_RULE = 130, ADD_RULE_PER_NEED = 50;
        usize: ADD_FACT = 100, ADD_BAR = 30;
        usize: REWIND = 10;
    }

    /// Rules of which the game has closed or surcharged some operators.
    splits {
        usize: MEMBER = 130;
        usize: CONDITION_PART = 60;
        usize: SUPPORTER = 100;
        usize: SUPPORTER_PER_MEMBER = 40;
    }

    /// h_FF, and its counts.
    relaxed_plan {
        usize: BEGIN = 200;
        usize: FACT = 45;
        usize: BODY = 70;
        usize: STEP = 60;
        usize: ACCOUNT = 25;
        usize: BOOK = 110;
        usize: BALANCE = 40;
        usize: RESTORER = 40, RESTORER_PER_SUPPORTER = 35;
        usize: OFFER = 35;
        usize: APPRAISE = 400, APPRAISE_PER_YIELD = 300;
        usize: PASS_PRODUCER = 35;
        usize: PRICE_PRODUCER = 70;
        usize: PRICE_SPENDING = 45;
    }

    /// LM-cut.
    landmark_cut {
        usize: PREPARE_RULE = 80;
        usize: SHARE = 25, SHARE_PER_RULE = 8;
        usize: INHERIT = 50, INHERIT_PER_RULE = 8;
        usize: BEGIN = 400, BEGIN_PER_POINTER = 250, BEGIN_PER_LITERAL = 26, BEGIN_PER_FREE_RULE = 50;
        usize: THRESHOLD = 30;
        usize: DRAIN = 100;
        usize: ZONE_FACT = 40, ZONE_FACT_PER_SUPPORTER = 25;
        usize: CUT = 200, CUT_PER_RULE = 130;
        usize: VISIT = 38;
    }

    /// The state equation, and the simplex method.
    potential {
        usize: BEGIN = 500;
        usize: ADVANCE = 50;
        usize: LANDMARK = 40, LANDMARK_PER_FACT = 60;
        usize: COUNT = 60, COUNT_PER_ACTION = 20;
        usize: FLOOR_PER_SPENDER = 30;
        usize: ENTRY = 80;
        usize: SPENDING = 80;
        usize: POSE_PER_ENTRY = 20, POSE_PER_ROW = 60;
        usize: ROUND_PER_ITEM = 40;
        usize: ESTIMATE_PER_WORTH = 30;
        usize: SKIPPED_ROW = 12, ROW = 20, ROW_PER_COLUMN = 6;
        usize: PIVOT = 100, PIVOT_PER_LINE = 12;
    }

    /// The search on masks.
    masks {
        u64: TURN = 150;
        u64: HOOKED_PRICE = 1200;
        u64: EXPLORE_PER_OPERATOR = 12;
        u64: INDEX = 600, INDEX_PER_OPERATOR = 90;
        u64: ESTIMATE = 60, ESTIMATE_PER_OPERATOR = 3;
        u64: READ_OPERATOR = 25;
        u64: RELEVANCE_PER_OPERATOR = 20;
        u64: HURRY_PER_NODE = 100;
        u64: POP = 100, POP_PER_LEVEL = 18;
        u64: LOOKUP = 200, LOOKUP_PER_ENTRY = 2;
        u64: LISTED_STEP = 150;
        u64: EXPAND_PER_OPERATOR = 16;
        u64: SUCCESSOR = 330;
        u64: PAIRS_OF_FREE_OPERATOR = 1500, PAIRS_OF_OPERATOR = 150;
        u64: PAIR_ROW = 30, NEW_PAIR = 20;
        u64: CUT = 110, CUT_VISIT = 32;
    }

    /// The operators that can matter.
    relevance {
        usize: BEGIN = 300;
        usize: WRITER = 30;
        usize: INCLUDE = 150;
        u64: NEGATIVE_NEED = 400;
        u64: EXPRESSIONS = 500;
    }

    /// Running a relaxed plan for real.
    lookahead {
        usize: LINK_STEP = 420;
        usize: DRAW = 300, DRAW_PER_STEP = 130;
        usize: ADD_STEP = 350;
        usize: MEMBER = 55;
        usize: TAKE = 450;
        usize: ATTEMPT = 40;
        usize: FINISH_PER_ACHIEVER = 80;
    }

    /// Action elimination.
    elimination {
        usize: RESTART = 200;
        usize: REPLAY_STEP = 200;
        usize: OMIT = 150;
        usize: TRY_STEP = 70;
        usize: TAKE_STEP = 180;
        usize: REGRESS_STEP = 1100;
        usize: REPLACEMENT = 50;
    }

    /// Greedy search.
    greedy {
        usize: EXPAND = 300, EXPAND_PER_BRANCH = 40;
        usize: SUCCESSOR = 350;
    }

    /// The search without the position.
    projection {
        usize: BEGIN = 400;
        usize: WRITER = 30;
        usize: PROJECT = 500;
        usize: TRY = 60;
        usize: SUCCESSOR = 450;
    }

    /// Meeting the parts of a goal one by one.
    serialization {
        usize: RESTART = 500;
        usize: POP = 250;
        usize: SUCCESSOR = 400;
        usize: PART = 20;
    }

    /// States that differ only in a number which hinders.
    dominance {
        u64: COMPARE = 40;
    }

    /// A*.
    a_star {
        usize: START = 500;
        usize: POP = 100, POP_PER_LEVEL = 18;
        usize: SUCCESSOR = 220;
    }

    /// h² on the relaxed task.
    mutex {
        usize: PASS_OPERATOR = 15;
        usize: TEST = 200, TEST_PER_WORD = 12;
        usize: END_OF_PASS = 100;
        usize: FILL_PER_LITERAL = 60;
        usize: APPLY = 500, CLEARED_BIT = 350;
        usize: ROW = 150, ROW_PER_WORD = 18;
        usize: NEW_PAIR = 20;
    }

    /// Plans by the clock.
    timetable {
        u64: DELAY_PER_OPERATOR = 15;
        usize: POP = 300, POP_PER_LEVEL = 18;
        usize: SUCCESSOR = 500;
        usize: LABEL = 30;
        u64: STEP = 200, STEP_PER_WORD = 2;
    }

    /// Shortest ways.
    travel {
        usize: BEGIN = 200;
        usize: GATE = 40, GATE_PER_KNOWN = 16;
        usize: START_ROW = 400;
        usize: SETTLE_SPOT = 90;
        usize: RELAX = 70, RELAX_PER_EDGE = 17;
        usize: IMPROVE = 45;
        usize: READ_EDGES = 100, READ_EDGES_PER_EDGE = 100;
        usize: GUARD = 90;
    }

    /// Carrying out a tour.
    walker {
        usize: PREPARE = 1000;
        usize: LOCATE = 500;
        usize: WRITE_POSITION = 70;
        usize: TEST_GOAL = 40;
        usize: DECODE = 250;
        usize: USABLE = 70;
        usize: USABLE_VARIANT = 70;
        usize: RUN_WITH_CARE = 220;
        usize: TAKE = 130;
        usize: MANY_USES = 230, ONE_USE = 150;
        usize: TEST = 50;
        usize: ADVANCE = 130;
        usize: FOLD = 200;
        usize: UNFOLD_MOVE = 260;
    }

    /// Building a tour.
    construction {
        usize: NEAREST = 60, NEAREST_PER_CHORE = 14;
        usize: CANDIDATE = 160;
        usize: USES = 100;
        usize: SHORTFALL = 30, SHORTFALL_PER_THRESHOLD = 10;
        usize: PLACE = 40, PLACE_PER_SPOT = 30;
        usize: PINNED_PER_STEP = 200;
        usize: CHORE = 120;
        usize: LAST_VISIT_PER_SPOT = 25;
        usize: LEARN_STATION = 100;
        usize: CALL_AT_STATION = 150;
        usize: TRY_STATION = 40;
    }

    /// Changing a tour.
    local_search {
        usize: DISTANCE = 30;
        usize: ARRANGE = 120;
        usize: DESCENT_STEP = 110;
        usize: LIST_CUTS = 60, LIST_CUTS_PER_CUT = 45;
        usize: DISSOLVE_PER_NEIGHBOUR = 15;
        usize: REPLACE = 60, REPLACE_PER_SIBLING = 10;
        usize: GAP = 70;
        usize: SIBLING = 400;
        usize: PLACE_SIBLING = 90, PLACE_SIBLING_PER_GAP = 40;
        usize: MOVE_VISIT = 200;
        usize: REPLAY_ERRAND = 110;
        usize: ATTEMPT = 200, ATTEMPT_PER_ERRAND = 2;
        usize: RUN_ERRAND = 180;
        usize: PULL_FORWARD_PER_ERRAND = 6;
        usize: REPAY_PER_ERRAND = 40;
    }

    /// Goals with `do:`.
    decomposition {
        u64: INTERN = 120, INTERN_PER_WORD = 16;
        u64: RECALL = 40, RECALL_PER_WORD = 8;
        u64: CALL = 60;
        u64: TABLED_CALL = 300;
        u64: TAIL_CALL = 40;
        u64: TABLED_TAIL_CALL = 120;
        u64: SHARED_ANSWER = 180;
        u64: ACHIEVE = 300;
        u64: TEST = 30, TEST_PER_LITERAL = 8;
        u64: STEP = 40;
        usize: ACT_PER_ROW = 60, ACT = 100, ACT_PER_WORD = 8;
        u64: BACKTRACK = 60;
        u64: MARK_ENTRY = 200;
        u64: REJECTED_METHOD = 60;
        u64: RESUME_PLACE = 200, RESUME_PLACE_PER_WORD = 16;
        u64: UNWIND_EVENT = 30;
    }

    /// An agent's thought, besides its searches.
    thought {
        u64: SHUFFLE_PER_STEP = 3000, SHUFFLE_PER_PAIR = 60;
        u64: UNDOER = 100;
        u64: THINK = 2500, THINK_PER_WORD = 3, PURSUE = 600;
        u64: SEARCH = 5000, SEARCH_PER_WORD = 30, REVIEW_PER_WORD = 20;
        u64: GOAL = 450, UTILITY = 200, FIND_ROW = 500, COMPARE_GOALS = 30;
        u64: READ_STEP = 800;
        u64: PREDICT_WRITE = 150;
        u64: FOLLOW_OUTLINE_ENTRY = 200;
        u64: BINDING = 80;
        u64: CREW_OPERATOR = 150;
    }

    /// What a setback rests on.
    evidence {
        u64: CONCLUDE_PER_WORD = 2;
        u64: WATCH_WINDOW = 15;
        u64: PASS_OPERATOR = 30, TRACE_OPERATOR = 250;
        u64: REFUTE_CONDITION = 250, REFUTE_OPERATOR = 250, REFUTE_PAIR = 25, GLANCE_AT_OPERATOR = 80;
        u64: REFUTE_WRITER = 600, COUNT_PRODUCER = 600, FIND_NUMBER = 700, FIND_NUMBER_PER_NUMBER = 10;
    }

    /// A member's turn, its claims, jobs and crews.
    crowd {
        u64: STAKE_PER_WORD = 3;
        u64: BARRIER = 300, LOOK_UP_CONDITION = 150, ADD_BARRIER_PER_WORD = 5;
        u64: SURVEY = 6000;
        u64: TURN = 2800, POLL = 1600, POLL_PER_QUESTION = 400;
        u64: STAKE_STEP = 1200;
        u64: PASS_NUMBER = 20, CLAIMED_NUMBER = 70, AMOUNT = 25, TRY_STEP = 1000;
        u64: PASS_LINE = 40, USER = 150, TERMS = 300, LINE = 60, LINE_PER_HOLD = 35;
        u64: JOB = 60, COMPARE_OFFERS = 20, INSERT_OFFER = 200;
        u64: MUSTER_MEMBER = 40, APPLICATION = 400;
    }
}
