package model

// Limits on problem and constraint files. Each is checked before the memory that it guards is taken.
const (
	MaxProblemBytes    = 4 << 20 // With YAML aliases written out.
	MaxProblemItems    = 200_000 // Keys, items of lists and lines.
	MaxConstraintBytes = 128 << 20
	MaxVariables       = 100_000
	MaxDimensions      = 8
	MaxDomainSize      = 1_000_000
	MaxListedValues    = 1_000_000 // Over all the domains that are lists.
	MaxRelations       = 10_000
	MaxWeights         = 64
	MaxAmount          = 1_000_000_000_000 // Of one value, so that the total over all variables stays within MaxIntermediate.
	MaxNameLength      = 200               // In characters.
	MaxNesting         = 100               // Parentheses within parentheses.
	MaxBinders         = 16                // The names that a rule runs at once.
	MaxTokens          = 10_000            // In one chain of operators. What is in parentheses, and each argument, is counted apart.
	MaxAllTokens       = 2_000_000         // In a whole expression: enough for a count over every variable.
	// MaxGroundingSteps bounds the turns of loops and the parts of expressions that one file's rules unfold into.
	MaxGroundingSteps = 20_000_000
	// MaxValue bounds the size of any integer that is written. Every JSON reader holds such a number exactly.
	MaxValue = 1_000_000_000_000_000
	// MaxIntermediate bounds what arithmetic may reach, so that the sum of two results still fits in an int.
	MaxIntermediate = 1_000_000_000_000_000_000
)

// longestChain is the most operands that are joined by an operator, so that the text reads back within MaxTokens.
const longestChain = 500
