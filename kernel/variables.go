package kernel

import (
	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/value"
)

func (b tooling) KeepVariables(v tooldata.Variables) { b.w.providers.variables = v }

// appendVariables appends the scripts' variables, if any have changed.
func (ps *providerSet) appendVariables(providers []value.Member) ([]value.Member, error) {
	if ps.variables == nil {
		return providers, nil
	}
	saved, err := ps.variables.Save()
	return append(providers, value.M(tooldata.VariablesKey, saved)), err
}

// appendCopiedVariables is appendVariables for those of a snapshot.
func (ps *providerSet) appendCopiedVariables(providers []value.Member, copied any) ([]value.Member, error) {
	if copied == nil {
		return providers, nil
	}
	present, err := ps.variables.Copy(nil)
	if err != nil {
		return nil, err
	}
	defer ps.variables.Restore(present)
	ps.variables.Restore(copied)
	return ps.appendVariables(providers)
}

// prepareVariables checks the variables among the providers of a state.
func (ps *providerSet) prepareVariables(providers value.Value) (commit func(), err error) {
	if ps.variables == nil {
		return func() {}, nil
	}
	saved := providers.Get(tooldata.VariablesKey)
	if err = saved.CheckFinite(); err == nil {
		commit, err = ps.variables.Load(saved)
	}
	return commit, value.Within(err, "plugins", tooldata.VariablesKey)
}
