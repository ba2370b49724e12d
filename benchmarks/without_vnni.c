// Loaded with LD_PRELOAD, this makes a process see a CPU that has AVX2, but not AVX-512, VNNI or AMX.
// Libraries choose their kernels by the CPUID instruction. Linux can make it fault, and the handler answers for it.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static void answer(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (info->si_code != SI_KERNEL || *(unsigned short *)registers[REG_RIP] != 0xA20F) {
        signal(SIGSEGV, SIG_DFL);  // a real fault, not CPUID
        return;
    }
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], a, b, c, d;
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    if (leaf == 7 && subleaf == 0) b &= ~0xDC230000u, c &= ~0x00005842u, d &= ~0x03C0010Cu;  // AVX-512 and AMX
    if (leaf == 7 && subleaf == 1) a = d = 0;                                                // AVX-VNNI and later
    registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void start(void) {
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSEGV, &action, NULL) || syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0)) {
        fputs("This machine cannot hide CPU features: it lacks cpuid_fault.\n", stderr);
        _exit(1);
    }
}
