package v1beta1

import (
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	webv1 "example.com/site-operator/api/v1"
)

// ConvertTo implements conversion.Convertible.
func (s *Site) ConvertTo(hub conversion.Hub) error {
	ctrl.Log.V(1).Info("Converting to v1", "site", s.Name)
	to, spec := hub.(*webv1.Site), s.Spec
	to.ObjectMeta, to.Status = s.ObjectMeta, s.Status
	to.Spec = webv1.SiteSpec{Image: spec.Image, Replicas: spec.Size, Port: spec.Port, Content: spec.Content, LogLevel: spec.LogLevel}
	return nil
}

// ConvertFrom implements conversion.Convertible.
func (s *Site) ConvertFrom(hub conversion.Hub) error {
	from := hub.(*webv1.Site)
	ctrl.Log.V(1).Info("Converting from v1", "site", from.Name)
	spec := from.Spec
	s.ObjectMeta, s.Status = from.ObjectMeta, from.Status
	s.Spec = SiteSpec{Image: spec.Image, Size: spec.Replicas, Port: spec.Port, Content: spec.Content, LogLevel: spec.LogLevel}
	return nil
}
