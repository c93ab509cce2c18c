// Package v1beta1 is the older form of the Site API, which the conversion webhook turns into v1 and back.
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/scheme"

	webv1 "example.com/site-operator/api/v1"
)

// GroupVersion is where the API server serves this form.
var GroupVersion = schema.GroupVersion{Group: webv1.GroupVersion.Group, Version: "v1beta1"}

// AddToScheme registers Site.
var AddToScheme = (&scheme.Builder{GroupVersion: GroupVersion}).Register(&Site{}).AddToScheme

// SiteSpec has Size where v1 has Replicas.
type SiteSpec struct {
	Image    string `json:"image"`
	Size     int32  `json:"size"`
	Port     int32  `json:"port"`
	Content  string `json:"content"`
	LogLevel string `json:"logLevel,omitempty"`
}

// Site serves the files in a ConfigMap.
type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SiteSpec         `json:"spec"`
	Status webv1.SiteStatus `json:"status,omitempty"`
}

// DeepCopyObject implements runtime.Object.
func (s *Site) DeepCopyObject() runtime.Object {
	shared := (&webv1.Site{ObjectMeta: s.ObjectMeta, Status: s.Status}).DeepCopy()
	return &Site{TypeMeta: s.TypeMeta, ObjectMeta: shared.ObjectMeta, Spec: s.Spec, Status: shared.Status}
}
