package vet

import (
	"go/ast"
	"go/types"
)

// registration makes roots of what a call has run on ticks: a system of fixedUpdate,
// its run conditions or its set's, or the hook of a simulation component.
func (s *scanner) registration(call *ast.CallExpr) {
	callee := s.namedFunction(call.Fun)
	if callee == nil {
		return
	}
	args := call.Args
	switch callee.FullName() {
	case "(*" + enginePath + ".App).FixedUpdate":
	case "(*" + enginePath + "/ecs.Schedule).Add", "(*" + enginePath + "/ecs.Schedule).ConfigureSet":
		if stage := s.object(args[0]); stage == nil || stage.Name() != "FixedUpdate" {
			return
		}
	case enginePath + "/ecs.OnAdd", enginePath + "/ecs.OnRemove":
		if !s.isForSimulation(call.Fun) {
			return
		}
	default:
		return
	}
	for _, arg := range args {
		if option, ok := arg.(*ast.CallExpr); ok && len(option.Args) == 1 && s.info.TypeOf(arg).String() == enginePath+"/ecs.Option" {
			arg = option.Args[0]
		}
		if key := s.functionIn(arg); key != "" {
			s.Roots = append(s.Roots, Root{Use{s.place(arg), key}, s.pkg.Path()})
		}
	}
}

// isForSimulation reports whether a generic function is given a type that is known not to be presentation.
func (s *scanner) isForSimulation(function ast.Expr) bool {
	instance, ok := ast.Unparen(function).(*ast.IndexExpr)
	if !ok {
		return false
	}
	component := types.Unalias(s.info.TypeOf(instance.Index))
	_, unknown := component.(*types.TypeParam)
	marker, _, _ := types.LookupFieldOrMethod(component, false, s.object(instance).Pkg(), "presentation")
	return !unknown && marker == nil
}
