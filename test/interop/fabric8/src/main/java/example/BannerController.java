package example;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Keeps a ConfigMap in step with the Banner of the same name. Its informers watch over WebSocket, as
 * fabric8's do by default.
 *
 * <p>With the argument {@code flawed} it ignores updates that leave the spec as it was. That is
 * right as long as it sees every update, and wrong once A, B, A reaches it as A, A.
 */
public final class BannerController {
  private static final long RETRY_MS = 100;

  private final KubernetesClient client = new KubernetesClientBuilder().build();
  private final SharedIndexInformer<Banner> banners =
      client.resources(Banner.class).inAnyNamespace().runnableInformer(0);
  private final SharedIndexInformer<ConfigMap> children =
      client.configMaps().inAnyNamespace().runnableInformer(0);
  private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
  private final boolean flawed;

  private BannerController(boolean flawed) {
    this.flawed = flawed;
  }

  public static void main(String[] args) throws InterruptedException {
    new BannerController(args[0].equals("flawed")).run();
  }

  private void run() throws InterruptedException {
    children.addEventHandler(new Enqueue<>()).run();
    banners.addEventHandler(new Enqueue<>()).run();
    Thread.currentThread().join();
  }

  private void reconcileOrRetry(String key) {
    try {
      reconcile(key);
    } catch (KubernetesClientException error) {
      LoggerFactory.getLogger(BannerController.class).warn("{}: {}", key, error.getMessage());
      worker.schedule(() -> reconcileOrRetry(key), RETRY_MS, TimeUnit.MILLISECONDS);
    }
  }

  private void reconcile(String key) {
    Banner cached = banners.getStore().getByKey(key);
    if (cached == null || cached.isMarkedForDeletion()) return;
    Banner banner = client.getKubernetesSerialization().clone(cached);

    ConfigMap current = children.getStore().getByKey(key);
    ConfigMap desired = desiredChild(banner);
    if (current == null) {
      client.resource(desired).create();
    } else if (!current.getData().equals(desired.getData()) || !current.hasOwnerReferenceFor(banner)) {
      desired.getMetadata().setResourceVersion(current.getMetadata().getResourceVersion());
      client.resource(desired).update();
    }

    Banner.Status status = new Banner.Status(banner.getMetadata().getGeneration(), "Ready");
    if (!status.equals(banner.getStatus())) {
      banner.setStatus(status);
      client.resource(banner).updateStatus();
    }
  }

  private static ConfigMap desiredChild(Banner banner) {
    ConfigMap child =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withName(banner.getMetadata().getName())
            .withNamespace(banner.getMetadata().getNamespace())
            .endMetadata()
            .withData(Map.of("color", banner.getSpec().color()))
            .build();
    child.addOwnerReference(banner).setController(true);
    return child;
  }

  /** A Banner and its child have one key, so one handler serves both. */
  private final class Enqueue<T extends HasMetadata> implements ResourceEventHandler<T> {
    @Override
    public void onAdd(T object) {
      worker.execute(() -> reconcileOrRetry(Cache.metaNamespaceKeyFunc(object)));
    }

    @Override
    public void onUpdate(T before, T after) {
      boolean sameSpec =
          before instanceof Banner was && after instanceof Banner now && was.getSpec().equals(now.getSpec());
      if (!(flawed && sameSpec)) onAdd(after);
    }

    @Override
    public void onDelete(T object, boolean finalStateUnknown) {
      onAdd(object);
    }
  }
}
