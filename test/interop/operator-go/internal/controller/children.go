package controller

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	webv1 "example.com/site-operator/api/v1"
)

func podLabels(site *webv1.Site) map[string]string {
	return map[string]string{"web.example.com/site": site.Name}
}

func (r *SiteReconciler) ensureService(ctx context.Context, site *webv1.Site) error {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name}}
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, service, func() error {
		service.Spec.Selector = podLabels(site)
		// The server's defaults are spelt out, or every call would see a difference.
		service.Spec.Ports = []corev1.ServicePort{
			{Name: "http", Protocol: corev1.ProtocolTCP, Port: site.Spec.Port, TargetPort: intstr.FromInt32(80)},
		}
		return ctrl.SetControllerReference(site, service, r.Scheme())
	})
	return err
}

// applyDeployment returns the Deployment as the server now has it, which the cache may not have yet.
func (r *SiteReconciler) applyDeployment(ctx context.Context, site *webv1.Site, content *corev1.ConfigMap) (*appsv1.Deployment, error) {
	container := coreac.Container().WithName("web").WithImage(site.Spec.Image).
		WithVolumeMounts(coreac.VolumeMount().WithName("content").WithMountPath("/usr/share/nginx/html"))
	if site.Spec.LogLevel != "" {
		container.WithEnv(coreac.EnvVar().WithName("LOG_LEVEL").WithValue(site.Spec.LogLevel))
	}
	// fmt prints a map in the order of its keys, so equal data gives an equal hash.
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", content.Data))
	template := coreac.PodTemplateSpec().
		WithLabels(podLabels(site)).
		WithAnnotations(map[string]string{"web.example.com/content-hash": fmt.Sprintf("%x", hash[:6])}).
		WithSpec(coreac.PodSpec().WithContainers(container).
			WithVolumes(coreac.Volume().WithName("content").WithConfigMap(coreac.ConfigMapVolumeSource().WithName(content.Name))))
	desired := appsac.Deployment(site.Name, site.Namespace).
		WithOwnerReferences(metaac.OwnerReference().WithAPIVersion(webv1.GroupVersion.String()).WithKind("Site").
			WithName(site.Name).WithUID(site.UID).WithController(true).WithBlockOwnerDeletion(true)).
		WithSpec(appsac.DeploymentSpec().WithReplicas(site.Spec.Replicas).
			WithSelector(metaac.LabelSelector().WithMatchLabels(podLabels(site))).WithTemplate(template))
	body, err := json.Marshal(desired)
	if err != nil {
		return nil, err
	}
	// Patch decodes the reply into a Deployment, whose status decides whether the Site is ready.
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name}}
	return deployment, r.Patch(ctx, deployment, client.RawPatch(types.ApplyPatchType, body), client.FieldOwner("site-operator"), client.ForceOwnership)
}
