using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace IndexSim.Referee.Engines.Lmdb;

/// <summary>What the referee does to an environment's file while LMDB has it closed.</summary>
internal sealed class DataFile(string folder)
{
    public const int MetaPages = 2;

    // The place of mm_psize in a meta page, on a 64-bit machine.
    private const int PageSizeOffset = 40;

    // This is POSIX_FADV_DONTNEED.
    private const int NotNeeded = 4;

    private readonly string _path = Path.Combine(folder, "data.mdb");

    /// <summary>
    /// LMDB gives a new file the system's page size, and then goes by the file. This makes an empty one look as if it
    /// came from a system with pages of another size.
    /// </summary>
    public void SetPageSize(int pageSize)
    {
        byte[] page = File.ReadAllBytes(_path);
        Array.Resize(ref page, page.Length / MetaPages);
        Array.Resize(ref page, pageSize);
        using FileStream file = File.Create(_path);
        for (long number = 0; number < MetaPages; number++)
        {
            MemoryMarshal.Write(page, number);
            MemoryMarshal.Write(page.AsSpan(PageSizeOffset), pageSize);
            file.Write(page);
        }
    }

    /// <summary>Has the operating system drop the file from its cache. Returns whether it says that it has.</summary>
    public bool TryEvict()
    {
        using SafeFileHandle file = File.OpenHandle(_path, access: FileAccess.ReadWrite);
        RandomAccess.FlushToDisk(file);
        return Advise((int)file.DangerousGetHandle(), offset: 0, length: 0, NotNeeded) == 0;
    }

    [DllImport("libc", EntryPoint = "posix_fadvise")]
    private static extern int Advise(int file, long offset, long length, int advice);
}
