package example;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

@Group("example.com")
@Version("v1")
@SuppressWarnings("serial")
public class Banner extends CustomResource<Banner.Spec, Banner.Status> implements Namespaced {
  public record Spec(String color) {}

  public record Status(long observedGeneration, String phase) {}
}
