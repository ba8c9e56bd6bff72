/* A QEMU plugin that prints how many instructions the guest ran. Debian ships no header for version
 * 1 of the plugin interface, so what is used of it is declared here. */
#include <stdint.h>
#include <stdio.h>

int qemu_plugin_version = 1;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int op, void *counter, uint64_t step);
size_t qemu_plugin_tb_n_insns(void *block);

static uint64_t instructions;

static void count_block(uint64_t id, void *block) {
    (void)id;
    qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &instructions,
                                             qemu_plugin_tb_n_insns(block));
}

static void print_count(uint64_t id, void *data) {
    (void)id, (void)data;
    fprintf(stderr, "%llu\n", (unsigned long long)instructions);
}

int qemu_plugin_install(uint64_t id, void *info, int count, char **arguments) {
    (void)info, (void)count, (void)arguments;
    qemu_plugin_register_vcpu_tb_trans_cb(id, count_block);
    qemu_plugin_register_atexit_cb(id, print_count, NULL);
    return 0;
}
