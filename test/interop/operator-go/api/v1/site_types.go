package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// SiteSpec asks for a web server with a Service in front of it.
type SiteSpec struct {
	Image    string `json:"image"`
	Replicas int32  `json:"replicas"`
	Port     int32  `json:"port"`
	// Content names the ConfigMap to serve. The Pods are replaced when its data changes.
	Content  string `json:"content"`
	LogLevel string `json:"logLevel,omitempty"`
}

// SiteStatus says how far the rollout has come.
type SiteStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	ReadyReplicas      int32              `json:"readyReplicas,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	// LastReconciled is set only with --flaw=status-timestamp.
	LastReconciled *metav1.MicroTime `json:"lastReconciled,omitempty"`
}

// Site serves the files in a ConfigMap.
type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SiteSpec   `json:"spec"`
	Status SiteStatus `json:"status,omitempty"`
}

// SiteList is the reply to a list of Sites.
type SiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Site `json:"items"`
}

// Hub marks v1 as the version that the others convert through.
func (*Site) Hub() {}
