using System.Runtime.InteropServices;
using Microsoft.Data.Sqlite;

namespace IndexSim.Referee.Engines.Sqlite;

/// <summary>
/// Makes a connection read overflow pages through its cache, as SQLite did before 3.45. Later versions read them
/// straight from a file that says that it can read part of a page, and no counter sees that. So this gives the
/// connection's file a copy of its methods in which it does not say so.
/// </summary>
internal static unsafe class CachedOverflow
{
    // These are SQLITE_FCNTL_FILE_POINTER and SQLITE_IOCAP_SUBPAGE_READ.
    private const int FilePointer = 7;
    private const int SubpageRead = 0x8000;

    // An sqlite3_io_methods of version 3 is its version and 18 functions, of which xDeviceCharacteristics is the 12th.
    private const int Slots = 19;
    private const int CharacteristicsSlot = 12;

    private static readonly Lock Copying = new();
    private static nint* s_methods;
    private static delegate* unmanaged<nint, int> s_characteristics;

    public static void Apply(SqliteConnection connection)
    {
        nint** file = null;
        fixed (byte* name = "main\0"u8)
        {
            Marshal.ThrowExceptionForHR(
                -FileControl(connection.Handle!.DangerousGetHandle(), name, FilePointer, &file)
            );
        }

        lock (Copying)
        {
            if (s_methods is null)
            {
                s_methods = (nint*)NativeMemory.Alloc(Slots, (nuint)sizeof(nint));
                new Span<nint>(*file, Slots).CopyTo(new Span<nint>(s_methods, Slots));
                s_characteristics = (delegate* unmanaged<nint, int>)s_methods[CharacteristicsSlot];
                s_methods[CharacteristicsSlot] = (nint)(delegate* unmanaged<nint, int>)&Characteristics;
            }
        }

        *file = s_methods;
    }

    [UnmanagedCallersOnly]
    private static int Characteristics(nint file) => s_characteristics(file) & ~SubpageRead;

    [DllImport("e_sqlite3", EntryPoint = "sqlite3_file_control")]
    private static extern int FileControl(nint database, byte* name, int operation, void* argument);
}
