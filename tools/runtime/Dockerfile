# What tools/container runs in: Debian 13 with the packages that tools/glassproof would install.
FROM debian:13

COPY common.sh packages.sh /setup/
RUN bash -ec '. /setup/common.sh; . /setup/packages.sh; \
  need_packages "${run_packages[@]}" "${build_packages[@]}" "${native_packages[@]}" npm tini \
  glslang-tools spirv-cross' \
  && apt-get clean

ENV GLASSPROOF_CACHE=/cache HOME=/cache
# The owner of the cache is the user, whichever way the engine maps users.
ENTRYPOINT ["tini", "-g", "--", "sh", "-c", \
  "exec setpriv --reuid=$(stat -c %u /cache) --regid=$(stat -c %g /cache) --clear-groups \"$@\"", "-"]
