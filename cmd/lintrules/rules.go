//go:build ruleguard

// Package gorules holds the ruleguard rules that .golangci.yml enables. Ruleguard requires this package name.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

// rejectAssignmentInInitializer complements gocritic's initClause, which allows any assignment.
func rejectAssignmentInInitializer(m dsl.Matcher) {
	m.Match(
		`$*_ = $*_`, `$_ += $_`, `$_ -= $_`, `$_ *= $_`, `$_ /= $_`, `$_ %= $_`,
		`$_ |= $_`, `$_ &= $_`, `$_ ^= $_`, `$_ &^= $_`, `$_ <<= $_`, `$_ >>= $_`,
	).
		Where(m["$$"].Node.Parent().Is("IfStmt") || m["$$"].Node.Parent().Is("SwitchStmt") ||
			m["$$"].Node.Parent().Is("TypeSwitchStmt")).
		Report(`an initializer may only declare: move "$$" to its own line`)
}

func rejectStatementsOnOneLine(m dsl.Matcher) {
	m.Match(`$first; $second`).
		Where(m["first"].Line == m["second"].Line).
		Report(`two statements on one line: move "$second" to its own line`)
}
