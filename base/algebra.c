#include "base/algebra.h"

/* The matrix gives every product 4 p_i p_j. The row of the largest square is the best conditioned multiple of p.
 * Shepperd, Quaternion from Rotation Matrix, Journal of Guidance and Control 1 (1978). */
mb_quat mb_quat_from_rotation(mb_mat3 m)
{
    const double trace = m.x.x + m.y.y + m.z.z;
    const double wx = m.y.z - m.z.y, wy = m.z.x - m.x.z, wz = m.x.y - m.y.x;
    const double xy = m.x.y + m.y.x, xz = m.x.z + m.z.x, yz = m.y.z + m.z.y;
    const double products[4][4] = {{1 + trace, wx, wy, wz},
                                   {wx, 1 + 2 * m.x.x - trace, xy, xz},
                                   {wy, xy, 1 + 2 * m.y.y - trace, yz},
                                   {wz, xz, yz, 1 + 2 * m.z.z - trace}};
    int largest = 0;
    for (int i = 1; i < 4; i++)
        if (products[i][i] > products[largest][largest]) largest = i;
    return mb_quat_unit(mb_quat_load(products[largest]));
}

/* p = (cos(a/2), sin(a/2) turn / a) with a = |turn|. Only a = 0 needs the limit: nothing cancels near it. */
mb_quat mb_quat_exp(mb_vec3 turn)
{
    const double angle = mb_norm(turn), sine = sin(angle / 2), cosine = cos(angle / 2);
    return (mb_quat){cosine, mb_scale(angle > 0 ? sine / angle : 0.5, turn)};
}

mb_vec3 mb_quat_log(mb_quat p)
{
    const double sine = mb_norm(p.e), cosine = fabs(p.e0);
    const double scale = sine > 0 ? 2 * atan2(sine, cosine) / sine : 2 / cosine;
    return mb_scale(p.e0 < 0 ? -scale : scale, p.e);
}
