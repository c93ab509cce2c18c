// Package v1 defines the Site API.
package v1

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/scheme"
)

// GroupVersion is where the API server serves Sites.
var GroupVersion = schema.GroupVersion{Group: "web.example.com", Version: "v1"}

// AddToScheme registers Site and SiteList.
var AddToScheme = (&scheme.Builder{GroupVersion: GroupVersion}).Register(&Site{}, &SiteList{}).AddToScheme
