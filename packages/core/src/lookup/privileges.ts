// What takes a container's boundary away.

export const PRIVILEGES =
  /^--(privileged(=true)?|use-api-socket|(pid|userns)=host|cap-add=(CAP_)?(ALL|SYS_ADMIN|SYS_MODULE)|security-opt=\w+[=:]unconfined)$/i;

export const ENGINE_SOCKET = /(docker|podman|containerd)\.sock\b|pipe[\\/]docker_engine\b|^(\/var)?\/run\/?$/;
