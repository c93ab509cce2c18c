package v1

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

// These methods and the CRD are not generated, so that the tests need no controller-gen.

// DeepCopy returns a Site that shares no memory with this one.
func (s *Site) DeepCopy() *Site {
	out := *s
	s.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Status.Conditions = slices.Clone(s.Status.Conditions)
	out.Status.LastReconciled = s.Status.LastReconciled.DeepCopy()
	return &out
}

// DeepCopyObject implements runtime.Object.
func (s *Site) DeepCopyObject() runtime.Object {
	return s.DeepCopy()
}

// DeepCopyObject implements runtime.Object.
func (l *SiteList) DeepCopyObject() runtime.Object {
	out := &SiteList{TypeMeta: l.TypeMeta, ListMeta: *l.ListMeta.DeepCopy()}
	for i := range l.Items {
		out.Items = append(out.Items, *l.Items[i].DeepCopy())
	}
	return out
}
