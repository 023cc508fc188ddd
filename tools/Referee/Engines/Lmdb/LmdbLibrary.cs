using System.Runtime.InteropServices;
using LightningDB;

namespace IndexSim.Referee.Engines.Lmdb;

/// <summary>
/// Binds LightningDB to the system's LMDB 0.9. The copy in its package is LMDB 1.0, whose pages are not those of the
/// preset, and it needs a newer C library than Debian 12 has.
/// </summary>
internal static class LmdbLibrary
{
    private static readonly Lazy<bool> Bound = new(TryBind);

    public static bool IsInstalled => Bound.Value;

    public static void Require()
    {
        if (!IsInstalled)
        {
            throw new MissingProgramException(
                "The library of LMDB 0.9 was not found. On Debian or Ubuntu, run: sudo apt-get install liblmdb0"
            );
        }
    }

    private static bool TryBind()
    {
        if (!NativeLibrary.TryLoad("liblmdb.so.0", out nint library))
        {
            return false;
        }

        NativeLibrary.SetDllImportResolver(typeof(LightningEnvironment).Assembly, (name, _, _) =>
            name == "lmdb" ? library : 0
        );
        return true;
    }
}
